// How the field draws things, and the legend that says so.

import { byId, fill, html, hue, svg } from "page/dom.js";

export const CLASSES = ["swordsman", "archer", "magician"];
export const SHAPES = ["M-7 0a7 7 0 1 0 14 0a7 7 0 1 0-14 0", "M0-8.5L8 5.5H-8z", "M0-8.5L8 0 0 8.5-8 0z"];
/** Where a soldier of each team fell. */
export const CROSSES = ["M-4-4L4 4M4-4L-4 4", "M-5 0H5M0-5V5"];
const [RING, TRAIL] = ["M-13 0a13 13 0 1 0 26 0a13 13 0 1 0-26 0", "M15-5h6M16 0h9M15 5h6"];
/** For each behavior, with whom it is aimed at or away from to the right. */
export const MARKS = ["M12-5l5 5-5 5", "M12-5l5 5-5 5M18-5l5 5-5 5", RING, TRAIL, RING + TRAIL, ""];
export const BURST = "M9 9l5 5M-9 9l-5 5M9-9l5-5M-9-9l-5-5M13 0h6M-13 0h-6M0-13v-6";

/** @param {string} name */
export const spaced = (name) => name.replaceAll("_", " ");

/** @param {number} kind @param {string} team */
export const body = (kind, team) => svg("path", { class: `body ${team}`, d: SHAPES[kind] });

/** @param {Battle} battle */
export function showLegend({ teams, behaviors }) {
  /** @param {string} name @param {Element[]} parts */
  const entry = (name, parts, viewBox = "-13 -13 26 26") => html("span", {}, [svg("svg", { viewBox }, parts), html("span", {}, [name])]);
  const mark = (/** @type {number} */ index) => svg("path", { class: "mark", d: MARKS[index], style: hue(index) });
  const cross = (/** @type {number} */ team) => svg("path", { class: `body team-${team}`, d: CROSSES[team], transform: `translate(${team * 13 - 6.5})` });
  const line = (/** @type {string} */ kind, /** @type {number} */ x2) => svg("line", { class: kind, x1: -11, x2 });
  const marked = behaviors.filter((_, index) => MARKS[index]);
  const rows = [
    teams.map((name, team) => entry(name, [body(0, `team-${team}`)])),
    [
      ...CLASSES.map((name, kind) => entry(name, [body(kind, "neutral")])),
      entry("fallen", [cross(0), cross(1)]),
      entry("health", [line("full", 11), line("health", 3)]),
      entry("hit", [svg("path", { class: "hit neutral", d: BURST })], "-22 -22 44 44"),
    ],
    marked.map((name, index) => entry(spaced(name), [body(0, "neutral"), mark(index)], "-12 -18 36 36")),
    [
      entry("chosen", [svg("circle", { class: "chosen", r: 10 })]),
      entry("its reach", [svg("circle", { class: "reach", r: 12 })]),
      entry("its target, or whom it flees", [line("aim", 12)]),
    ],
  ];
  fill(byId("legend"), rows.map((row) => html("div", { class: "legend" }, row)));
}
