// The tree as an outline, with what became of each node.

import { byId, fill, html, reveal } from "page/dom.js";
import { isHidden } from "page/recording.js";

/** @type {Record<Status, string>} */
const SIGNS = { running: "▶", succeeded: "✓", failed: "✗", halted: "■", stopping: "◪", "held back": "‖", unfinished: "…" };

/**
 * @param {Program} program @param {(place: Place) => void} onClick
 * @returns {(statuses: Map<number, Status[]>, entries: Map<number, number>, focus: number | undefined) => void}
 */
export function showTree(program, onClick) {
  const { nodes, captions } = program;
  const children = nodes.map(() => /** @type {number[]} */ ([]));
  nodes.forEach(({ parent }, id) => id > 0 && children[parent].push(id));

  /** @type {Map<number, {row: HTMLElement, badges: HTMLElement}>} */
  const rows = new Map();
  const pending = [{ id: 0, depth: 0 }];
  for (let next; (next = pending.pop()); ) {
    const { id, depth } = next;
    const { kind, label, head } = nodes[id];
    const caption = captions[id];
    // Braces alone get no row.
    const hasRow = (label !== "" || caption !== undefined) && !isHidden(program, id);
    if (hasRow) {
      const badges = html("span", { class: "statuses" });
      const words = caption ? [html("span", { class: "caption" }, [caption]), " ", label] : [label];
      const title = caption ? `${caption}\n${label}` : label;
      const parts = [html("i"), html("span", { class: "label", title }, words), badges];
      const row = html("div", { class: kind === "body" ? "node arm" : "node", style: `--depth: ${depth}` }, parts);
      row.onclick = () => onClick(head);
      rows.set(id, { row, badges });
    }
    for (const child of children[id].toReversed()) pending.push({ id: child, depth: depth + (hasRow ? 1 : 0) });
  }
  fill(byId("tree"), [...rows.values()].map(({ row }) => row));

  /** @type {{row: HTMLElement, badges: HTMLElement}[]} */
  let lit = [];
  return (statuses, entries, focus) => {
    for (const { row, badges } of lit) {
      delete row.dataset.status;
      badges.replaceChildren();
    }
    lit = [];
    for (const [id, all] of statuses) {
      const { parent } = nodes[id];
      // An arm takes the color of its latest node.
      const [own, arm] = [rows.get(id), nodes[parent].kind === "body" ? rows.get(parent) : undefined];
      const times = entries.get(id) ?? 0;
      if (times > 1) own?.badges.append(html("b", { title: `Entered ${times} times in this tick` }, [`${times}×`]));
      own?.badges.append(...all.map((status) => html("b", { "data-status": status }, [`${SIGNS[status]} ${status}`])));
      for (const entry of [own, arm].filter((entry) => entry !== undefined)) {
        entry.row.dataset.status = all.at(-1);
        lit.push(entry);
      }
    }
    const focused = rows.get(focus ?? -1);
    if (focused) reveal(byId("tree"), focused.row);
  };
}
