// The field. A soldier's fill is its team, its shape its class, and the mark around it its behavior.

import { byId, fill, hue, say, set, svg } from "page/dom.js";
import { BURST, CROSSES, MARKS, SHAPES, body, showLegend } from "page/legend.js";

/** The field's longer side, and the space around it, in the drawing's units. */
const [SIDE, MARGIN] = [520, 19];
const HIT_FADES_IN_SECONDS = 0.3;
const ZOOMS = [1, 2, 4, 8];

/** @param {Soldier} soldier @param {number} frame */
export const stateAt = ({ states }, frame) => states[Math.min(frame, states.length - 1)];

/**
 * @param {Battle} battle @param {(soldier: number) => void} choose @param {() => void} redraw
 * @returns {(frame: number, chosen: number) => void}
 */
export function showField(battle, choose, redraw) {
  const { soldiers } = battle;
  const meter = SIDE / Math.max(...battle.field);
  const [width, height] = battle.field.map((length) => length * meter);
  // Crowds are drawn smaller.
  const roomEach = Math.max(0.25, Math.sqrt((width * height) / soldiers.length) / 45);
  let [zoom, size, shown] = [1, Math.min(1, roomEach), 0];
  const figures = soldiers.map((soldier, index) => {
    const [shape, mark] = [body(soldier.class, `team-${soldier.team}`), svg("path", { class: "mark" })];
    const [full, health] = ["full", "health"].map((part) => svg("line", { class: part, x1: -10, x2: 10, y1: 17, y2: 17 }));
    return { shape, mark, health, group: svg("g", { "data-soldier": index }, [mark, shape, full, health]) };
  });
  const [reach, ring] = [svg("circle", { class: "reach" }), svg("circle", { class: "chosen" })];
  const [aim, hits] = [svg("line", { class: "aim" }), svg("g")];
  const field = byId("field");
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
    const least = distances.reduce((least, distance) => Math.min(least, distance));
    // Another click on the same spot takes the next of those that stand there.
    const near = [...distances.keys()].filter((index) => distances[index] <= Math.max(least + 2 * size, 8 * size));
    choose(near.includes(shown) ? near[(near.indexOf(shown) + 1) % near.length] : distances.indexOf(least));
  };
  byId("zoom").onclick = () => {
    zoom = ZOOMS[(ZOOMS.indexOf(zoom) + 1) % ZOOMS.length];
    // The figures stay as large on the screen, so that a heap of them comes apart.
    size = Math.min(1 / zoom, roomEach);
    say("zoom", `Zoom ${zoom}×`);
    redraw();
  };
  byId("enlarge").onclick = () => (byId("enlarge").ariaPressed = String(document.body.classList.toggle("enlarged")));

  /** @param {number} frame */
  function drawHits(frame) {
    const lasts = Math.ceil(Math.min(HIT_FADES_IN_SECONDS * battle.rate, 30));
    return soldiers.flatMap(({ deeds, team }, index) =>
      deeds.slice(Math.max(0, frame - lasts + 1), frame + 1).flatMap(([, victim, isHit], offset) => {
        if (!isHit || victim === null) return [];
        const [from, to, age] = [places[index], places[victim], Math.min(frame, lasts - 1) - offset];
        const line = svg("line", { class: "thin", x1: from.x, y1: from.y, x2: to.x, y2: to.y });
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
    /** The start and the length of what is in view, around the chosen soldier. @param {number} at @param {number} length */
    const view = (at, length) => [Math.max(0, Math.min(at - length / zoom / 2, length - length / zoom)) - MARGIN / zoom, (length + 2 * MARGIN) / zoom];
    const [[left, across], [top, down]] = [view(x, width), view(y, height)];
    set(field, { viewBox: `${left} ${top} ${across} ${down}` });
    shown = chosen;
    set(ring, { cx: x, cy: y, r: 22 * size });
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
