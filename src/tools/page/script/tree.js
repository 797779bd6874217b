// The tree as an outline, with what became of each node and what it read.

import { byId, fill, html, reveal, set } from "page/dom.js";
import { itemsOf } from "page/recording.js";
import { badge, title } from "page/words.js";

/** @type {Partial<Record<Topic, string>>} */
const FAILURES = { "failed-by-condition": " by its condition", "failed-by-body": " by its body" };

/** @typedef {{row: HTMLElement, label: HTMLElement, badges: HTMLElement}} Row */

export class Tree {
  /** In the order of the nodes. @type {Map<number, Row>} */
  #rows = new Map();
  /** @type {Set<number>} */
  #lit = new Set();
  /** @type {number | undefined} */
  #selected;

  /** @param {Program} program @param {(node: number | undefined) => void} select */
  constructor(program, select) {
    this.program = program;
    /** For each node, the level of its children's rows. @type {number[]} */
    const levels = [];
    program.nodes.forEach((node, id) => {
      const level = id > 0 ? levels[node.parent] : 1;
      // Braces alone get no row.
      const hasRow = (node.label !== "" || node.caption !== undefined) && !node.hidden;
      levels.push(level + (hasRow ? 1 : 0));
      if (!hasRow) return;
      const [label, badges] = [html("span", { class: "label" }, title(node)), html("span", { class: "statuses" })];
      const look = { class: node.kind === "body" ? "node arm" : "node", style: `--depth: ${level - 1}` };
      const row = html("div", { ...look, id: `node-${id}`, role: "treeitem", "aria-level": level }, [html("i"), label, badges]);
      row.onclick = () => select(id);
      this.#rows.set(id, { row, label, badges });
    });
    fill(byId("tree"), [...this.#rows.values()].map(({ row }) => row));
    byId("tree").onkeydown = (event) => {
      const nodes = [...this.#rows.keys()];
      const place = nodes.indexOf(this.#selected ?? -1);
      const wanted = { ArrowDown: place + 1, ArrowUp: place - 1, Home: 0, End: nodes.length - 1 }[event.key];
      if (wanted === undefined || event.ctrlKey || event.metaKey || event.altKey) return;
      event.preventDefault();
      select(nodes[Math.max(0, Math.min(wanted, nodes.length - 1))]);
    };
  }

  /** @param {Tick} tick */
  draw(tick) {
    const [{ nodes }, { statuses, entries }] = [this.program, tick.course];
    for (const id of this.#lit) {
      const { row, label, badges } = /** @type {Row} */ (this.#rows.get(id));
      delete row.dataset.status;
      badges.replaceChildren();
      if (label.classList.contains("told")) fill(set(label, { class: "label", title: "" }), title(nodes[id]));
    }
    this.#lit.clear();
    for (const line of itemsOf(tick, "Line")) {
      const label = this.#light(line.node)?.label;
      const look = line.since === null ? { class: "label told", title: "" } : { class: "label told earlier", title: `The values of tick ${line.since}` };
      if (label) fill(set(label, look), title(nodes[line.node], line));
    }
    /** @type {Map<number, string | undefined>} */
    const failures = new Map();
    for (const { topic, about, text } of itemsOf(tick, "Remark")) {
      if (topic === "progress") this.#light(about[0])?.badges.append(html("b", { class: "progress" }, [text]));
      if (topic in FAILURES) failures.set(about[0], FAILURES[topic]);
    }
    for (const [id, all] of statuses) {
      const { parent } = nodes[id];
      // An arm takes the color of its latest node.
      const [own, arm] = [this.#light(id), nodes[parent].kind === "body" ? this.#light(parent) : undefined];
      const times = entries.get(id) ?? 0;
      if (times > 1) own?.badges.append(html("b", { title: `Entered ${times} times in this tick` }, [`${times}×`]));
      own?.badges.append(...all.map((status) => badge(status, status === "failed" ? failures.get(id) : "")));
      for (const entry of [own, arm]) if (entry) entry.row.dataset.status = all.at(-1);
    }
  }

  /** @param {number | undefined} node */
  select(node) {
    this.#rows.get(this.#selected ?? -1)?.row.removeAttribute("aria-selected");
    this.#selected = node;
    const row = this.#rows.get(node ?? -1)?.row;
    row?.setAttribute("aria-selected", "true");
    set(byId("tree"), { "aria-activedescendant": row?.id ?? "" });
  }

  /** @param {number} node */
  reveal(node) {
    const row = this.#rows.get(node)?.row;
    if (row) reveal(byId("tree"), row);
  }

  /** Its row, which is cleared before the next tick is drawn. @param {number} node */
  #light(node) {
    if (this.#rows.has(node)) this.#lit.add(node);
    return this.#rows.get(node);
  }
}
