// Joins the panels to the player and the keys.

import { behaviorsOf, describeClock, showBattle } from "page/battle.js";
import { byId } from "page/dom.js";
import { inspect } from "page/inspector.js";
import { Player } from "page/player.js";
import { activityOf, ticksOf, unpack } from "page/recording.js";
import { changeNear, showStrips } from "page/strip.js";

/** At 1×. A trace's own clock may stand still, or leap. */
const TRACE_TICKS_A_SECOND = 10;

const recording = /** @type {Recording} */ (await unpack(byId("recording").textContent));
const { battle } = recording;
let ticks = await ticksOf(recording, 0);
let [shown, wanted] = [0, 0];

const player = new Player(battle?.updates ?? ticks.length - 1, battle?.rate ?? TRACE_TICKS_A_SECOND, draw);
const drawBattle = battle && showBattle(battle, player, choose);
let timelines = timelinesOfShown();
let drawStrips = showStrips(timelines, player);

function timelinesOfShown() {
  const activity = { title: "Action", names: ticks.map(activityOf) };
  return battle ? [behaviorsOf(battle, shown), activity] : [activity];
}

/** @param {number} agent */
async function choose(agent) {
  wanted = (agent + recording.tracks.length) % recording.tracks.length;
  const asked = wanted;
  document.body.ariaBusy = "true";
  const unpacked = await ticksOf(recording, asked);
  if (asked !== wanted) return;
  [shown, ticks] = [asked, unpacked];
  timelines = timelinesOfShown();
  drawStrips = showStrips(timelines, player);
  draw();
  document.body.ariaBusy = "false";
}

function draw() {
  const { frame } = player;
  // A fallen soldier stays at its last tick, which is the halt.
  const tick = ticks[Math.min(frame, ticks.length - 1)];
  byId("clock").textContent = battle
    ? describeClock(battle, frame)
    : `Tick ${frame + 1} of ${ticks.length} · ${Number(tick.seconds.toFixed(3))} s`;
  const versions = recording.programs.length;
  if (!battle && versions > 1) {
    byId("note").textContent = `version ${recording.programs.indexOf(tick.program) + 1} of ${versions}`;
  }
  drawBattle?.(frame, shown);
  drawStrips(frame);
  inspect(tick);
}

/** @type {Record<string, (stride: number) => void>} */
const KEYS = {
  " ": () => player.toggle(),
  ArrowLeft: (stride) => player.seek(player.frame - stride),
  ArrowRight: (stride) => player.seek(player.frame + stride),
  Home: () => player.seek(0),
  End: () => player.seek(player.last),
  "[": () => player.seek(changeNear(timelines[0].names, player.frame, -1)),
  "]": () => player.seek(changeNear(timelines[0].names, player.frame, 1)),
  "-": () => player.changeSpeed(-1),
  "+": () => player.changeSpeed(1),
  "=": () => player.changeSpeed(1),
  ",": () => choose(wanted - 1),
  ".": () => choose(wanted + 1),
};

addEventListener("keydown", (event) => {
  // Some keyboards need Alt, or Ctrl and Alt, for a bracket.
  const isShortcut = (event.ctrlKey || event.metaKey || event.altKey) && !(event.altKey && "[]".includes(event.key));
  if (isShortcut || !Object.hasOwn(KEYS, event.key)) return;
  event.preventDefault();
  KEYS[event.key](event.shiftKey ? 10 : 1);
});

document.title = byId("title").textContent = recording.title;
byId("warning").hidden = recording.warning === null;
byId("warning").textContent = recording.warning && `Warning: ${recording.warning}.`;
draw();
document.body.ariaBusy = "false";
