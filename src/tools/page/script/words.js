// Lines, sentences and statuses, as elements.

import { html } from "page/dom.js";

/** @type {Record<Status, string>} */
const SIGNS = { running: "▶", succeeded: "✓", failed: "✗", halted: "■", stopping: "◪", "held back": "‖", unfinished: "…" };

/** Source text with its values. @param {Piece[]} pieces */
export const spell = (pieces) =>
  pieces.flatMap((piece) => {
    if (typeof piece === "string") return [piece];
    if (typeof piece === "boolean") {
      return [" ", html("span", { class: `truth ${piece}`, role: "img", "aria-label": `is ${piece}` }, [piece ? "✓" : "✗"])];
    }
    const [mark, short, whole] = piece;
    return [" ", html("span", { class: "value", ...(whole && { title: whole }) }, [mark === "read" ? `(${short})` : `(= ${short})`])];
  });

/** A node's label or line, after its caption. @param {TreeNode} node @param {Line} [line] */
export const title = ({ caption, label }, line) => [
  ...(caption ? [html("span", { class: "caption", dir: "auto" }, [caption]), " "] : []),
  ...(line ? spell(line.pieces) : [label]),
];

/** What stands in backticks is source text. @param {string} text */
export const withCode = (text) => text.split(/`([^`]*)`/).map((part, index) => (index % 2 ? html("code", {}, [part]) : part));

/** @param {string} text */
export const sentence = (text) => withCode(`${text[0].toUpperCase()}${text.slice(1)}.`);

/** @param {Status} status @param {string} [more] */
export const badge = (status, more = "") => html("b", { "data-status": status }, [`${SIGNS[status]} ${status}${more}`]);
