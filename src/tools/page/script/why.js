// Why the chosen node did what it did, or did not run, and this tick's halts.

import { button, byId, fill, html, thousands } from "page/dom.js";
import { itemsOf, standIn } from "page/recording.js";
import { badge, sentence, spell, title } from "page/words.js";

/** Of each list. A wide `parallel` or `utility` can have thousands. */
const SHOWN = 40;

/** @typedef {{select: (node: number) => void, visit: (tick: number) => void}} Ways */

/** @param {Tick} tick @param {number | undefined} selected @param {Ways} ways */
export function showWhy(tick, selected, ways) {
  const teller = new Teller(tick, ways);
  const halts = teller.remarks.filter(({ topic, about }) => topic === "halted" && !within(about, selected ?? -1));
  const own = selected === undefined ? tick.course.focus : [selected];
  const entries = [own.slice(0, SHOWN).map((node) => teller.entry(node)), halts.slice(0, SHOWN).map((halt) => teller.halt(halt))];
  const hint = html("p", { class: "dim hint" }, ["Choose any node in the tree, to learn why it ran, failed or did not run."]);
  const hadFocus = byId("why").contains(document.activeElement);
  fill(byId("why"), selected === undefined ? [...entries[1], ...entries[0], hint] : entries.flat());
  if (hadFocus) byId("why").focus({ preventScroll: true });
}

/** @param {[number, number]} about @param {number} node */
const within = ([first, end], node) => first <= node && node < end;

class Teller {
  /** @param {Tick} tick @param {Ways} ways */
  constructor(tick, ways) {
    this.course = tick.course;
    this.ways = ways;
    this.remarks = itemsOf(tick, "Remark");
    this.lines = new Map(itemsOf(tick, "Line").map((line) => [line.node, line]));
  }

  /** @param {number} node */
  entry(node) {
    const { nodes } = this.course.program;
    const actor = standIn(this.course, node);
    const statuses = this.course.statuses.get(actor) ?? [];
    const reasons = [
      this.course.halted.has(actor) && this.#narrowest("halted", actor),
      statuses.includes("failed") && this.#narrowest("failed", actor),
      statuses.length === 0 && this.#narrowest("absent", node),
    ].filter((remark) => !!remark);
    const progress = this.remarks.filter(({ topic, about }) => topic === "progress" && about[0] === actor);
    const state = [
      ...progress.map(({ text }) => html("b", { class: "progress" }, [text])),
      ...statuses.map((status) => badge(status)),
      ...(statuses.length > 0 ? [] : [html("b", { class: "progress" }, ["did not run"])]),
    ];
    const held = statuses.at(-1) === "held back" ? [html("p", {}, sentence("it starts once the branch that it replaces has stopped"))] : [];
    const arms = [node, ...reasons.map(({ about }) => about[0])].flatMap((it) => [it, nodes[it].parent, nodes[nodes[it].parent].parent]);
    const utility = arms.find((it) => nodes[it].kind === "utility" && this.course.statuses.has(it));
    return html("div", { class: "entry" }, [
      html("h3", {}, [html("span", { class: "code" }, title(nodes[node], this.lines.get(node))), html("span", { class: "statuses" }, state)]),
      ...this.#details(this.lines.get(node)),
      ...reasons.flatMap((remark) => this.#reason(remark, utility === undefined)),
      ...held,
      ...(utility === undefined ? [] : this.#scores(utility)),
    ]);
  }

  /** @param {Remark} remark */
  halt(remark) {
    let [node] = remark.about;
    const [{ nodes }, status] = [this.course.program, this.course.statuses.get(node)?.includes("halted") ? "halted" : "stopping"];
    while (nodes[node].hidden) node = nodes[node].parent;
    const name = button({ class: "link code" }, title(nodes[node]), () => this.ways.select(node));
    const heading = html("h3", {}, [name, html("span", { class: "statuses" }, [badge(/** @type {Status} */ (status))])]);
    return html("div", { class: "entry halt" }, [heading, ...this.#reason(remark, true)]);
  }

  /** @param {string} topic @param {number} node */
  #narrowest(topic, node) {
    const fitting = this.remarks.filter((remark) => remark.topic.startsWith(topic) && within(remark.about, node));
    return fitting.toSorted((a, b) => b.about[1] - b.about[0] - (a.about[1] - a.about[0])).at(-1);
  }

  /** @param {Remark} remark @param {boolean} showsCause */
  #reason({ topic, text, cause, evidence }, showsCause) {
    const [node, line] = [evidence?.node ?? cause, topic === "halted" ? evidence : this.lines.get(cause ?? -1)];
    const rows = node !== null && showsCause ? [this.#link(node, line), ...this.#details(line)] : [];
    return [html("p", { class: "because" }, sentence(text)), ...rows];
  }

  /** @param {number} utility */
  #scores(utility) {
    const { nodes, children } = this.course.program;
    const rows = children[utility].slice(0, SHOWN).flatMap((arm) => {
      const first = nodes[children[arm][0] ?? arm];
      return [this.#link(arm, this.lines.get(arm), [` => ${first.caption ?? first.label}`]), ...this.#details(this.lines.get(arm))];
    });
    return [html("div", { class: "scores" }, [html("h4", {}, ["Scores"]), ...rows])];
  }

  /** @param {number} node @param {Line | undefined} line @param {string[]} [more] */
  #link(node, line, more = []) {
    const status = this.course.statuses.get(standIn(this.course, node))?.at(-1);
    const words = [...title(this.course.program.nodes[node], line), ...more];
    return button({ class: line?.since ? "evidence code earlier" : "evidence code", ...(status && { "data-status": status }) }, words, () => this.ways.select(node));
  }

  /** The arguments, `let`s and candidates in it. @param {Line | undefined} line */
  #details(line) {
    const { pieces = [], details = [], since = null } = line ?? {};
    const rows = details.slice(0, SHOWN).map(([kind, pieces]) => {
      // Here an argument's value stands for itself, and needs no brackets.
      const words = kind === "argument" ? [`${pieces[0]} ${/** @type {string[]} */ (pieces[1])[1]}`] : spell(pieces);
      return html("p", { class: `detail code ${kind}` }, kind === "chosen" ? [...words, html("b", {}, [" ◀ picked"])] : words);
    });
    if (details.length > SHOWN) rows.push(html("p", { class: "detail dim" }, [`and ${thousands(details.length - SHOWN)} more`]));
    if (since === null || pieces.every((piece) => typeof piece === "string")) return rows;
    return [...rows, button({ class: "link detail" }, [`These are the values of tick ${thousands(since)}.`], () => this.ways.visit(since))];
  }
}
