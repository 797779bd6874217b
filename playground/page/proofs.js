// The tab that decides the main file's `prove` blocks.

import { byId, fill, html, say, thousands } from "page/dom.js";
import { appendTest } from "./editor.js";
import { Engine, PATIENCE, SUPERSEDED } from "./engine.js";
import { showDebugger } from "./frame.js";
import { button, count, describe, link, message, notify, refusal } from "./messages.js";
import * as workspace from "./workspace.js";

const engine = new Engine();
/** The work that is under way or in view. Coming back to the tab does not do it again. @type {{project: Project} | undefined} */
let latest;

/** @param {Project} project @param {string} addition */
function add(project, addition) {
  if (project !== workspace.project) return notify(message("the text has changed meanwhile; wait for the new verdict", [], "bad"));
  appendTest(addition);
  notify(message(`added the test to \`${project.main}\`; it fails until the tree is mended`));
}

/** @param {Project} project @param {NonNullable<Block["counterexample"]>} counterexample */
function offer(project, { test, addition, is_added }) {
  const text = html("pre", { tabindex: "0", role: "group", "aria-label": "The counterexample, as a test" }, [test]);
  if (addition === null) return [text, ...message("this file cannot run that test; a name that it needs may be hidden there", [], "help")];
  // It keeps the focus, which a disabled button would lose.
  const attributes = { class: "fix", "aria-disabled": String(is_added) };
  return [text, button([is_added ? "The file has this test" : "Add as test"], () => is_added || add(project, addition), attributes)];
}

/** @param {Project} project @param {Block} block */
function row(project, { name, place, verdict, extent, problems: [problem], counterexample }) {
  // An error does not name its block.
  const title = verdict === "error" ? [`"${name}": `] : [];
  const words = problem ? [...title, ...describe(problem)] : [`"${name}"`, html("span", { class: "dim" }, [` (${extent})`])];
  const test = counterexample ? offer(project, counterexample) : [];
  return html("li", { class: verdict }, [link(problem ?? place), html("b", {}, [` ${verdict}: `]), ...words, ...test]);
}

/** @param {Project} project @param {Block[]} blocks */
function list(project, blocks) {
  const stops = () => /** @type {HTMLElement[]} */ ([...byId("blocks").querySelectorAll("button, pre")]);
  const focused = stops().findIndex((stop) => stop === document.activeElement);
  fill(byId("blocks"), blocks.map((block) => row(project, block)));
  if (focused >= 0) (stops()[focused] ?? byId("prove")).focus({ preventScroll: true });
}

/** @param {Block[]} blocks */
function sumUp(blocks) {
  const [held, broken, unknown, errors] = ["holds", "broken", "unknown", "error"].map((word) => blocks.filter(({ verdict }) => verdict === word).length);
  say("proofs-verdict", `${held} proved, ${broken} broken, ${unknown} unknown${errors > 0 ? `, ${count(errors, "error")}` : ""}`);
  byId("proofs-verdict").className = held < blocks.length ? "bad" : held > 0 ? "good" : "";
}

/** A search may end at any moment, so it tells of the budget and not of the time that is left. @param {Progress} progress @param {number} number */
function showProgress({ blocks, name, spent, states, ticks }, number) {
  /** @type {HTMLProgressElement} */ (byId("spent")).value = spent;
  say("searched", `Block ${number} of ${blocks}, "${name}": ${Math.floor(spent * 100)}% of its budget, ${count(states, "state")}, tick ${thousands(ticks)}`);
  byId("progress").hidden = false;
}

/** All but the list. */
function clear() {
  say("proofs-verdict", "");
  fill(byId("proofs-status"), []);
  byId("progress").hidden = byId("proofs-hint").hidden = true;
  showDebugger("proofs-debugger", null);
}

async function prove() {
  const { project } = workspace;
  const [own, start, decided] = [(latest = { project }), performance.now(), /** @type {Block[]} */ ([])];
  /** How many are in view. Until the work proves long, the old verdicts stay, so that typing makes nothing flicker. @type {number | undefined} */
  let listed;
  engine.onProgress = (progress) => {
    for (const block of progress.decided) decided.push(block);
    if (performance.now() - start < PATIENCE) return;
    if (listed === undefined) clear();
    if (listed !== (listed = decided.length)) list(project, decided);
    showProgress(progress, decided.length + 1);
  };
  try {
    const { blocks, page } = await engine.askInstead("prove", { project });
    if (own !== latest) return;
    // A module never gives memory back, but a worker that ends does.
    if (listed !== undefined) engine.stop(SUPERSEDED);
    const lacksPage = !page && blocks.some(({ counterexample }) => counterexample?.addition);
    sumUp(blocks);
    list(project, blocks);
    fill(byId("proofs-status"), message(lacksPage ? "the counterexamples have too many steps for the debugger" : ""));
    [byId("progress").hidden, byId("proofs-hint").hidden] = [true, blocks.length > 0];
    showDebugger("proofs-debugger", page);
  } catch (error) {
    if (own !== latest) return;
    clear();
    list(project, decided);
    fill(byId("proofs-status"), refusal(error));
  }
}

/** @type {Tab} */
export const proofs = {
  async refresh() {
    if (latest?.project !== workspace.project) await prove();
  },
  clear() {
    latest = undefined;
    engine.abandon();
    clear();
    fill(byId("blocks"), []);
  },
};

byId("prove").onclick = prove;
// Out of view, an edit starts no new work that would end the old.
workspace.on("change", () => byId("proofs").hidden && proofs.clear());
