// The tab that sends the main file's tree into the bundled battle.

import { byId, fill, html, say } from "page/dom.js";
import { Engine } from "./engine.js";
import { showDebugger } from "./frame.js";
import { message, refusal } from "./messages.js";
import { valueOf } from "./rows.js";
import * as workspace from "./workspace.js";

const engine = new Engine();
/** That of the battle in view. @type {Project | undefined} */
let fought;
/** The status is about it until it is edited. @type {Project | undefined} */
let refused;

async function listOpponents() {
  if (byId("opponent").childElementCount === 0) fill(byId("opponent"), (await engine.ask("soldiers", {})).map((name) => html("option", {}, [name])));
}

async function fight() {
  const { project } = workspace;
  await listOpponents();
  const [opponent, seed, battles] = ["opponent", "battle-seed", "battles"].map(valueOf);
  const { report, page } = await engine.askInstead("battle", { project, opponent, seed, battles });
  [fought, refused] = [project, undefined];
  // The debugger says who won its own.
  const [heading, wins] = report.split("\n\n").map((part) => part.split("\n")[0]);
  say("outcome", Number(battles) === 1 ? `${heading}: the report` : `${heading}: ${wins}`);
  say("report-text", report);
  [byId("report").hidden, byId("battle-hint").hidden] = [false, true];
  showDebugger("battle-debugger", page);
  await battle.refresh();
}

/** @param {unknown} error */
function refuse(error) {
  refused = workspace.project;
  fill(byId("battle-status"), refusal(error));
}

/** @type {Tab} */
export const battle = {
  async refresh() {
    const isOutdated = fought && fought !== workspace.project;
    if (refused !== workspace.project) fill(byId("battle-status"), message(isOutdated ? "this battle is from before your last edit; fight again" : ""));
    await listOpponents().catch(refuse);
  },
  clear() {
    fought = undefined;
    engine.abandon();
    [byId("report").hidden, byId("battle-hint").hidden] = [true, false];
    showDebugger("battle-debugger", null);
  },
};

byId("fight").onsubmit = (event) => {
  event.preventDefault();
  fight().catch(refuse);
};
