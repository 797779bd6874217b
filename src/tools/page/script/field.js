// The field. A soldier's fill is its team, its shape its class, and the mark around it its behavior.

import { byId, fill, html, hue, set, svg } from "page/dom.js";

export const CLASSES = ["swordsman", "archer", "magician"];
const SHAPES = ["M-7 0a7 7 0 1 0 14 0a7 7 0 1 0-14 0", "M0-8.5L8 5.5H-8z", "M0-8.5L8 0 0 8.5-8 0z"];
/** Where a soldier of each team fell. */
const CROSSES = ["M-4-4L4 4M4-4L-4 4", "M-5 0H5M0-5V5"];
const [RING, TRAIL] = ["M-13 0a13 13 0 1 0 26 0a13 13 0 1 0-26 0", "M15-5h6M16 0h9M15 5h6"];
/** For each behavior, with whom it is aimed at or away from to the right. */
const MARKS = ["M12-5l5 5-5 5", "M12-5l5 5-5 5M18-5l5 5-5 5", RING, TRAIL, RING + TRAIL, ""];
const BURST = "M9 9l5 5M-9 9l-5 5M9-9l5-5M-9-9l-5-5M13 0h6M-13 0h-6M0-13v-6";

/** The field's longer side, and the space around it, in the drawing's units. */
const [SIDE, MARGIN] = [520, 19];
const HIT_FADES_IN_SECONDS = 0.3;

/** @param {string} name */
export const spaced = (name) => name.replaceAll("_", " ");

/** @param {Soldier} soldier @param {number} frame */
export const stateAt = ({ states }, frame) => states[Math.min(frame, states.length - 1)];

/** @param {number} kind @param {string} team */
export const body = (kind, team) => svg("path", { class: `body ${team}`, d: SHAPES[kind] });

/**
 * @param {Battle} battle @param {(soldier: number) => void} choose
 * @returns {(frame: number, chosen: number) => void}
 */
export function showField(battle, choose) {
  const { soldiers } = battle;
  const meter = SIDE / Math.max(...battle.field);
  const [width, height] = battle.field.map((length) => length * meter);
  // Crowds are drawn smaller.
  const size = Math.max(0.25, Math.min(1, Math.sqrt((width * height) / soldiers.length) / 45));
  const figures = soldiers.map((soldier, index) => {
    const [shape, mark] = [body(soldier.class, `team-${soldier.team}`), svg("path", { class: "mark" })];
    const [full, health] = ["full", "health"].map((part) => svg("line", { class: part, x1: -10, x2: 10, y1: 17, y2: 17 }));
    return { shape, mark, health, group: svg("g", { "data-soldier": index }, [mark, shape, full, health]) };
  });
  const [reach, ring] = [svg("circle", { class: "reach" }), svg("circle", { class: "chosen", r: 22 * size })];
  const [aim, hits] = [svg("line", { class: "aim" }), svg("g")];
  const field = set(byId("field"), { viewBox: [-MARGIN, -MARGIN, width + 2 * MARGIN, height + 2 * MARGIN].join(" ") });
  const ground = svg("g", {}, [svg("rect", { class: "ground", width, height, rx: 6 }), grid(width, height)]);
  fill(field, [ground, reach, aim, ...figures.map(({ group }) => group), hits, ring]);
  showLegend(battle);

  /** @type {{x: number, y: number, isAlive: boolean}[]} */
  let places = [];
  field.onclick = (event) => {
    const pointer = new DOMPoint(event.clientX, event.clientY);
    const { x, y } = pointer.matrixTransform(/** @type {SVGGElement} */ (ground).getScreenCTM()?.inverse());
    // The living win a close call.
    const distances = places.map((place) => Math.hypot(place.x - x, place.y - y) + (place.isAlive ? 0 : 8 * size));
    choose(distances.reduce((best, distance, index) => (distance < distances[best] ? index : best), 0));
  };

  /** @param {number} frame */
  function drawHits(frame) {
    const lasts = Math.ceil(Math.min(HIT_FADES_IN_SECONDS * battle.rate, 30));
    return soldiers.flatMap(({ deeds, team }, index) =>
      deeds.slice(Math.max(0, frame - lasts + 1), frame + 1).flatMap(([, victim, isHit], offset) => {
        if (!isHit || victim === null) return [];
        const [from, to, age] = [places[index], places[victim], Math.min(frame, lasts - 1) - offset];
        const line = svg("line", { x1: from.x, y1: from.y, x2: to.x, y2: to.y });
        const burst = svg("path", { d: BURST, transform: `translate(${to.x} ${to.y}) scale(${size})` });
        return [svg("g", { class: `hit team-${team}`, opacity: 1 - age / lasts }, [line, burst])];
      }),
    );
  }

  return (frame, chosen) => {
    places = soldiers.map((soldier) => {
      const [x, y, health] = stateAt(soldier, frame);
      return { x: (x / 100) * meter, y: (y / 100) * meter, isAlive: health > 0 };
    });
    soldiers.forEach((soldier, index) => {
      const [{ group, shape, mark, health }, { x, y, isAlive }] = [figures[index], places[index]];
      const [behavior, other] = soldier.deeds[frame] ?? [MARKS.length - 1, null];
      const goal = places[other ?? index];
      const angle = (Math.atan2(goal.y - y, goal.x - x) * 180) / Math.PI;
      set(group, { transform: `translate(${x} ${y}) scale(${size})`, class: isAlive ? "alive" : "fallen" });
      set(shape, { d: isAlive ? SHAPES[soldier.class] : CROSSES[soldier.team] });
      set(mark, { d: MARKS[behavior], style: hue(behavior), transform: `rotate(${angle})` });
      set(health, { x2: -10 + (20 * stateAt(soldier, frame)[2]) / 100 / soldier.most[0] });
    });
    const [{ x, y, isAlive }, goal] = [places[chosen], places[soldiers[chosen].deeds[frame]?.[1] ?? chosen]];
    set(ring, { cx: x, cy: y });
    set(reach, { cx: x, cy: y, r: isAlive ? soldiers[chosen].reach * meter : 0 });
    set(aim, { x1: x, y1: y, x2: goal.x, y2: goal.y });
    fill(hits, drawHits(frame));
  };
}

/** @param {number} width @param {number} height */
function grid(width, height) {
  let d = "";
  for (let x = SIDE / 10; x < width - 1; x += SIDE / 10) d += `M${x} 0V${height}`;
  for (let y = SIDE / 10; y < height - 1; y += SIDE / 10) d += `M0 ${y}H${width}`;
  return svg("path", { class: "grid", d });
}

/** @param {Battle} battle */
function showLegend({ teams, behaviors }) {
  /** @param {string} name @param {Element[]} parts */
  const entry = (name, parts, viewBox = "-13 -13 26 26") => html("span", {}, [svg("svg", { viewBox }, parts), name]);
  const mark = (/** @type {number} */ index) => svg("path", { class: "mark", d: MARKS[index], style: hue(index) });
  const marked = behaviors.filter((_, index) => MARKS[index]);
  fill(byId("legend"), [
    ...teams.map((name, team) => entry(name, [body(0, `team-${team}`)])),
    html("i", { class: "break" }),
    ...CLASSES.map((name, kind) => entry(name, [body(kind, "neutral")])),
    entry("hit", [svg("path", { class: "hit neutral", d: BURST })], "-22 -22 44 44"),
    html("i", { class: "break" }),
    ...marked.map((name, index) => entry(spaced(name), [body(0, "neutral"), mark(index)], "-12 -18 36 36")),
  ]);
}
