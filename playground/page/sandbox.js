// The tab that runs a tree with no host.

import { byId, fill, html, say, thousands } from "page/dom.js";
import { appendTest } from "./editor.js";
import { Engine, Refusal, SUPERSEDED, track } from "./engine.js";
import { showDebugger } from "./frame.js";
import { askFor, message, notify, refusal } from "./messages.js";
import { sandboxPanel } from "./panel.js";
import { showValue, valueOf } from "./rows.js";
import * as workspace from "./workspace.js";

/** Milliseconds from one tick to the next while it plays. Longer steps pass faster than the clock. */
const LONGEST_PAUSE = 1000;

const engine = new Engine(forget);
const showPanel = sandboxPanel(perform, press);
const node = /** @type {HTMLInputElement} */ (byId("node"));
/** @type {Panel | undefined} */
let panel;
/** What the agent was last given, and why it could not take that. @type {{project: Project, node: string, seed: string, refusal?: unknown} | undefined} */
let loaded;
/** What the user has asked to run. Without it, the library chooses. */
let chosenNode = "";
/** What the agent runs. */
let runningNode = "";
/** Why a control's value was refused. It is shown for as long as that value is. @type {unknown} */
let objection;
/** The debugger's window, once it listens. @type {PromiseWithResolvers<Window> | undefined} */
let viewer;
/** The tick that the debugger shows, unless that is the last. @type {number | undefined} */
let earlier;
/** It stands for the play under way. @type {object | undefined} */
let playing;
/** Gestures are made one at a time, in order. @type {Promise<unknown>} */
let queue = Promise.resolve();
let pending = 0;

function forget() {
  [panel, loaded, viewer, earlier] = [undefined, undefined, undefined, undefined];
  pause();
  say("back", "Back");
  showDebugger("sandbox-debugger", null);
  draw();
}

/** @template T @param {() => Promise<T>} task */
function inTurn(task) {
  const done = track(queue.then(task));
  queue = done.catch(() => {});
  return done;
}

/** @param {Gesture} gesture */
async function ask(gesture) {
  const answer = await engine.ask("sandbox", gesture);
  ({ panel } = answer);
  viewer?.promise.then((window) => window.postMessage(answer.news, "*"));
  return answer;
}

/** Brings the agent up to date with the text. If that has errors, it goes on as it was. */
async function load() {
  const [{ project }, seed] = [workspace, valueOf("sandbox-seed")];
  // Once it has ticked, no edit is to make the library choose another.
  const wanted = chosenNode || (panel?.ticks ? runningNode : "");
  const hasNode = loaded?.node === wanted || (!loaded?.refusal && runningNode === wanted);
  if (loaded?.project === project && loaded.seed === seed && hasNode) return;
  if (!viewer) {
    const page = await engine.ask("debugger", {});
    viewer = Promise.withResolvers();
    showDebugger("sandbox-debugger", page);
  }
  const attempt = (loaded = /** @type {NonNullable<typeof loaded>} */ ({ project, node: wanted, seed }));
  try {
    const answer = await ask({ load: { project, node: wanted, seed } });
    showValue(node, (runningNode = answer.loaded?.node ?? ""));
    fill(byId("trees"), (answer.loaded?.trees ?? []).map((value) => html("option", { value })));
  } catch (error) {
    if (loaded !== attempt) throw error;
    attempt.refusal = error;
  }
}

/** Says whether it was done. @param {Gesture} [gesture] */
function perform(gesture) {
  pending++;
  return inTurn(async () => {
    let failure;
    try {
      await load();
      if (gesture && panel) await ask(gesture);
      // With no tick left, the library may choose again.
      if (panel?.ticks === 0) await load();
    } catch (error) {
      failure = error;
      if (gesture && ("set" in gesture || "rule" in gesture)) objection = error;
    }
    // An answer that later gestures have overtaken would undo them on the page.
    if (--pending === 0 || failure) draw(failure);
    return !failure && panel !== undefined;
  });
}

/** @param {unknown} [failure] */
function draw(failure) {
  const ticks = panel?.ticks ?? 0;
  if (panel) showPanel(panel);
  byId("controls").hidden = !panel;
  [byId("sandbox-hint").hidden, byId("sandbox-debugger").hidden] = [!panel || ticks > 0, ticks === 0];
  say("clock", panel && ticks > 0 ? `Tick ${thousands(ticks)} at ${panel.clock}: ${panel.answer}` : "");
  // They keep the focus, which a disabled button would lose.
  for (const id of ["step", "play"]) byId(id).ariaDisabled = String(!panel);
  for (const id of ["back", "restart", "save"]) byId(id).ariaDisabled = String(ticks === 0);
  if (byId("controls").querySelector('[aria-invalid="true"]')) failure ??= objection;
  const stale = loaded?.refusal instanceof Refusal && loaded.refusal;
  const status = failure ? refusal(failure) : stale ? explainStale(stale) : message(panel?.reload ?? "");
  if (html("div", {}, status.map((part) => part.cloneNode(true))).textContent !== byId("sandbox-status").textContent) fill(byId("sandbox-status"), status);
}

/** @param {Refusal} why */
function explainStale({ message: words, problems }) {
  return message(panel ? `${words}, so the agent goes on as it was` : words, problems.slice(0, 1), "bad");
}

const step = () => perform({ tick: { seconds: valueOf("pace") } });

/** @param {Gesture} gesture */
function press(gesture) {
  perform(gesture);
  if (!playing && /** @type {HTMLInputElement} */ (byId("eager")).checked) step();
}

async function play() {
  const own = (playing = {});
  say("play", "Pause");
  // A screen reader would do nothing else.
  byId("clock").ariaLive = "off";
  while (playing === own) {
    const due = new Promise((done) => setTimeout(done, Math.min(Number(valueOf("pace")) * 1000, LONGEST_PAUSE)));
    if (!(await step())) return pause();
    await due;
  }
}

function pause() {
  playing = undefined;
  say("play", "Play");
  byId("clock").ariaLive = null;
}

/** @param {string} name */
async function save(name) {
  await load();
  if (loaded?.refusal) throw loaded.refusal;
  const { project } = workspace;
  const { addition, differs_at } = await engine.ask("record", { project, name });
  if (project !== workspace.project) throw new Refusal("the text has changed meanwhile; save again");
  appendTest(addition);
  const caveat = differs_at === null ? "" : `. It says what the program does now, which from tick ${thousands(differs_at)} on is not what it did before your edits`;
  notify(message(`added the test to \`${project.main}\`, and it passes${caveat}`));
}

/** @type {Tab} */
export const sandbox = {
  refresh: async () => void (await perform()),
  clear() {
    chosenNode = node.value = "";
    engine.stop(SUPERSEDED);
  },
  hide: pause,
};

/** @param {string} id @param {() => unknown} action */
function onPress(id, action) {
  byId(id).onclick = () => {
    const wasPlaying = playing;
    pause();
    if (!(wasPlaying && id === "play") && (byId(id).ariaDisabled !== "true" || !loaded)) action();
  };
}
onPress("step", step);
onPress("play", play);
onPress("back", () => perform({ back: { to: earlier ?? null } }));
onPress("restart", () => perform({ restart: {} }));
onPress("save", () => askFor("What does this test show?", "Save", "", (name) => inTurn(() => save(name))));
node.onchange = () => {
  chosenNode = node.value;
  perform();
};
byId("sandbox-seed").onchange = () => perform();
addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey) || byId("sandbox").hidden || document.querySelector("dialog[open]")) return;
  if (event.target === node && node.value !== runningNode) chosenNode = node.value;
  step();
  pause();
});
addEventListener("message", ({ source, data }) => {
  const window = byId("sandbox-debugger").querySelector("iframe")?.contentWindow;
  if (!window || source !== window || typeof data !== "object") return;
  viewer?.resolve(window);
  ({ earlier } = data);
  say("back", earlier === undefined ? "Back" : `Back to tick ${thousands(earlier)}`);
});
