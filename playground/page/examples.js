// The programs to pick from.

import soldier from "../../src/cli/starter.bt";
import boss from "../../trees/boss.bt";
import building from "../../trees/enter_building.bt";
import fuzzy from "../../trees/fuzzy.bt";
import alert from "../../trees/guard/alert.bt";
import calm from "../../trees/guard/calm.bt";
import guard from "../../trees/guard/guard.bt";
import host from "../../trees/guard/host.bt";
import shopkeeper from "../../trees/shopkeeper.bt";
import squad from "../../trees/squad.bt";

const EMPTY = "// Declare what your game provides, as in `input health: float` or `action flee`.\n\ntree main {\n  wait\n}\n";

/** The first file is the main one. @param {Record<string, string>} texts @param {string} [tab] Where it is best tried. */
function example(texts, tab = "sandbox") {
  const files = Object.entries(texts).map(([name, text]) => ({ name: `${name}.bt`, text }));
  return { project: { files, main: files[0].name }, tab };
}

/** By title. A first visit opens the first. */
export const EXAMPLES = new Map([
  ["Shopkeeper", example({ shopkeeper })],
  ["Into a building", example({ enter_building: building })],
  ["Boss with three phases", example({ boss })],
  ["Stealth guard, in four files", example({ guard, alert, calm, host })],
  ["Soldier", example({ soldier }, "battle")],
  ["Fuzzy soldier of the experiment", example({ fuzzy }, "battle")],
  ["Soldiers who cover each other", example({ squad }, "battle")],
  ["Empty", example({ main: EMPTY })],
]);
