// Joins the panels to the player, the keys and the address.

import { behaviorsOf, describeClock, showBattle } from "page/battle.js";
import { byId, fill, printable, say, thousands } from "page/dom.js";
import { follow } from "page/follow.js";
import { Inspector } from "page/inspector.js";
import { bindKeys } from "page/keys.js";
import { keepPlace, readPlace } from "page/place.js";
import { Player } from "page/player.js";
import { listenToSandbox, tellSandbox } from "page/playground.js";
import { itemsOf, programsOf, seconds, ticksOf, unpack } from "page/recording.js";
import { find, haltOf, startOf } from "page/search.js";
import { changeNear, showStrips } from "page/strip.js";
import { showTests } from "page/tests.js";
import { sentence } from "page/words.js";

/** At 1×. A trace's own clock may stand still, or leap. */
const TRACE_TICKS_A_SECOND = 10;
const INTERRUPTIONS = { Halt: "the host halts it", Stop: "the host stops it", Reload: "a reload halts a part" };

const recording = /** @type {Recording} */ (await unpack(byId("recording").textContent));
const { battle, tests } = recording;
const [follows, isSandbox] = [recording.follows === "game", recording.follows === "sandbox"];
const programs = programsOf(recording.library);
/** @type {Tick[]} */
let ticks = [];
/** The agents that are shown and asked for, and the number of the first tick. */
let [shown, wanted, first] = [0, 0, recording.first];
/** @type {Timeline[]} */
let timelines = [];
/** @type {ReturnType<typeof showStrips> | undefined} */
let drawStrips;
/** What a followed game is to stop at. @type {{wanted: import("page/search.js").Wanted, words: string} | undefined} */
let trap;
let status = "";

const player = new Player(battle?.rate ?? TRACE_TICKS_A_SECOND, follows, draw);
const inspector = new Inspector({ onChoice: draw, visit: (tick) => player.seek(tick - first) });
const drawBattle = battle && showBattle(battle, player, choose);
const drawTests = tests.length > 0 ? showTests(tests, choose) : undefined;

/** @param {Tick[]} all @param {number} frame */
function present(all, frame) {
  ticks = all;
  const activity = { title: "Action", names: ticks.map(({ course }) => course.activity) };
  timelines = battle ? [behaviorsOf(battle, shown), activity] : [activity];
  const [last, isHalt] = [battle?.updates ?? ticks.length - 1, haltOf(undefined)];
  drawStrips = showStrips(timelines, ticks.flatMap((tick, at) => (isHalt(tick, ticks[at - 1]) ? [at] : [])), last + 1, player);
  player.resize(last, frame);
}

/** @param {number} agent @param {number} [frame] */
async function choose(agent, frame) {
  if (recording.tracks.length === 0) return;
  const asked = (wanted = (agent + recording.tracks.length) % recording.tracks.length);
  document.body.ariaBusy = "true";
  const unpacked = await ticksOf(recording.tracks[asked], programs);
  if (asked !== wanted) return;
  shown = asked;
  // A test that fails does so at its end.
  present(unpacked, frame ?? (battle ? player.frame : tests[shown]?.failure ? Infinity : 0));
  document.body.ariaBusy = "false";
}

function draw() {
  const { frame } = player;
  if (!player.isLive) trap = undefined;
  if (follows) fill(byId("summary"), sentence(trap ? `waiting for ${trap.words}` : status || (player.isLive ? "following the game" : "paused, while the game goes on")));
  // A fallen soldier stays at its last tick, which is the halt.
  const tick = ticks.at(Math.min(frame, ticks.length - 1));
  byId("agent").hidden = !tick;
  if (isSandbox) tellSandbox(frame < ticks.length - 1 ? first + frame : undefined);
  if (!tick) return say("clock", "");
  const count = `${drawTests ? "Step" : "Tick"} ${thousands(first + frame)} of ${thousands(first + ticks.length - 1)}`;
  say("clock", battle ? describeClock(battle, frame) : `${count} · ${seconds(tick.now)}`);
  if (!battle && !drawTests) {
    const [{ number }, newest] = [tick, ticks[ticks.length - 1]].map(({ course }) => course.program);
    const version = recording.follows || programs.size < 2 ? [] : [`version ${number + 1} of ${programs.size}`];
    const notes = [...version, ...(recording.follows && number < newest.number ? ["before a reload"] : [])];
    say("note", [...notes, ...itemsOf(tick, "Interrupts").map((kind) => INTERRUPTIONS[kind])].join(" · "));
  }
  drawBattle?.(frame, shown);
  drawTests?.(tick, shown);
  drawStrips?.(frame);
  inspector.draw(tick);
  say("found", "");
  for (const id of ["previous-start", "next-start"]) /** @type {HTMLButtonElement} */ (byId(id)).disabled = !inspector.choice;
  const agent = battle ? shown : undefined;
  keepPlace({ test: tests[shown] && nameOf(tests[shown]), agent, tick: player.isLive ? undefined : first + frame, node: inspector.selected });
}

/** It lasts when tests are added. @param {Recording["tests"][number]} test */
function nameOf({ file, name }) {
  return `${file}:${name}`;
}

/** @param {"start" | "halt"} event @param {1 | -1} direction */
function jump(event, direction) {
  const { choice } = inspector;
  const wanted = event === "halt" ? haltOf(choice) : choice && startOf(choice);
  if (!wanted) return say("found", "Choose a node first.");
  const frame = find(ticks, wanted, player.frame, direction);
  if (frame !== undefined) return player.seek(frame);
  if (!follows || direction < 0) return say("found", `There is no ${direction > 0 ? "later" : "earlier"} ${event}.`);
  trap = { wanted, words: `the next ${event}${choice ? ` of \`${choice.program.nodes[choice.node].label}\`` : ""}` };
  player.end();
}

async function goToPlace() {
  const place = readPlace();
  const test = [tests.findIndex((it) => nameOf(it) === place.test), tests.findIndex(({ failure }) => failure !== null)].find((at) => at >= 0);
  await choose(test ?? place.agent ?? 0, place.tick === undefined ? undefined : place.tick - first);
  if (follows && place.tick !== undefined) player.seek(place.tick - first);
  inspector.select(place.node);
}

for (const event of /** @type {const} */ (["start", "halt"])) {
  byId(`previous-${event}`).onclick = () => jump(event, -1);
  byId(`next-${event}`).onclick = () => jump(event, 1);
}
bindKeys({
  " ": () => player.toggle(),
  ArrowLeft: (stride) => player.seek(player.frame - stride),
  ArrowRight: (stride) => player.seek(player.frame + stride),
  Home: () => player.seek(0),
  End: () => player.end(),
  "[": () => player.seek(changeNear(timelines[0].names, player.frame, -1)),
  "]": () => player.seek(changeNear(timelines[0].names, player.frame, 1)),
  "-": () => player.changeSpeed(-1),
  "+": () => player.changeSpeed(1),
  "=": () => player.changeSpeed(1),
  ",": () => choose(wanted - 1),
  ".": () => choose(wanted + 1),
  h: (stride) => jump("halt", stride > 1 ? -1 : 1),
  s: (stride) => jump("start", stride > 1 ? -1 : 1),
  f: () => byId("enlarge").click(),
  z: () => byId("zoom").click(),
  Escape: () => inspector.select(undefined),
});
addEventListener("hashchange", goToPlace);

document.title = printable(recording.title);
say("title", recording.title);
byId("warning").hidden = recording.warning === null;
if (recording.warning) fill(byId("warning"), sentence(`warning: ${recording.warning}`));
if (follows) {
  const address = location.hash;
  let hasBegun = false;
  player.end();
  follow(player, (update) => {
    [first, status] = [update.first, update.status];
    const [sprung, frame] = [trap?.wanted, player.frame - update.dropped];
    present(update.ticks, frame);
    const found = sprung && find(ticks, sprung, ticks.length - update.added - 1, 1);
    if (found !== undefined) player.seek(found);
    if (!hasBegun && ticks.length > 0) {
      hasBegun = true;
      history.replaceState(null, "", address || "#");
      goToPlace();
    }
    document.body.ariaBusy = "false";
  });
} else if (isSandbox) {
  document.body.classList.add("sandbox");
  listenToSandbox((all) => present(all, Infinity));
  present([], 0);
  document.body.ariaBusy = "false";
} else {
  await goToPlace();
}
