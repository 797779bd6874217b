// The list of tests, and what is said of the chosen one.

import { byId, fill, html } from "page/dom.js";
import { itemsOf } from "page/recording.js";
import { sentence } from "page/words.js";

/**
 * @param {Recording["tests"]} tests @param {(test: number) => void} choose
 * @returns {(tick: Tick, chosen: number) => void}
 */
export function showTests(tests, choose) {
  for (const id of ["chooser", "agent-keys"]) byId(id).hidden = false;
  const choice = /** @type {HTMLSelectElement} */ (byId("choice"));
  choice.ariaLabel = "Test";
  fill(choice, tests.map(({ name, file, failure }) => html("option", {}, [`${failure === null ? "✓" : "✗"} ${name} · ${file}`])));
  choice.onchange = () => choose(choice.selectedIndex);
  return (tick, chosen) => {
    const { failure } = tests[(choice.selectedIndex = chosen)];
    fill(byId("vitals"), itemsOf(tick, "Step").map(([text]) => html("code", {}, [text])));
    byId("failure").hidden = failure === null;
    fill(byId("failure"), failure === null ? [] : sentence(failure));
  };
}
