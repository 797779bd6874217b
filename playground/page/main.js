// Joins the tabs to the open program.

import { byId } from "page/dom.js";
import { battle } from "./battle.js";
import { drawing } from "./drawing.js";
import { track } from "./engine.js";
import { EXAMPLES } from "./examples.js";
import "./files.js";
import "./layout.js";
import { followLink } from "./opening.js";
import { proofs } from "./proofs.js";
import { sandbox } from "./sandbox.js";
import { tests } from "./tests.js";
import * as workspace from "./workspace.js";

/** Milliseconds after an edit, until the tab in view takes it up. */
const LULL = 300;

/** @type {Record<string, Tab>} */
const tabs = { sandbox, tests, proofs, drawing, battle };
const names = Object.keys(tabs);
let [current, edits] = ["sandbox", 0];

/** @param {string} chosen */
function choose(chosen) {
  if (chosen !== current) tabs[current].hide?.();
  current = chosen;
  for (const name of names) {
    byId(name).hidden = name !== chosen;
    Object.assign(byId(`${name}-tab`), { ariaSelected: String(name === chosen), tabIndex: name === chosen ? 0 : -1 });
  }
  track(tabs[chosen].refresh());
}

async function refreshAfterLull() {
  const own = ++edits;
  await new Promise((done) => setTimeout(done, LULL));
  if (own === edits) await tabs[current].refresh();
}

for (const name of names) byId(`${name}-tab`).onclick = () => choose(name);
byId("tabs").onkeydown = (event) => {
  const at = names.indexOf(current);
  const next = { ArrowLeft: at - 1, ArrowRight: (at + 1) % names.length, Home: 0, End: -1 }[event.key];
  if (next === undefined) return;
  event.preventDefault();
  choose(names.at(next) ?? current);
  byId(`${current}-tab`).focus();
};
workspace.on("open", () => {
  for (const tab of Object.values(tabs)) tab.clear();
  choose(EXAMPLES.get(workspace.id)?.tab ?? current);
});
workspace.on("change", () => track(refreshAfterLull()));
workspace.open();
followLink();
