// The debugger page, in a frame that can reach nothing of the playground's.

import { byId, fill, html } from "page/dom.js";

/** A new frame each time, since a new page in the old one would enter the browser's history. @param {string} id @param {string | null} page */
export function showDebugger(id, page) {
  const old = byId(id).querySelector("iframe");
  if (old?.srcdoc === page) return old;
  const frame = page === null ? null : /** @type {HTMLIFrameElement} */ (html("iframe", { title: "The debugger", sandbox: "allow-scripts", srcdoc: page }));
  fill(byId(id), frame ? [frame] : []);
  return frame;
}
