// The tab that draws a tree, or plots a scale or a table.

import { byId, fill, html } from "page/dom.js";
import { Engine } from "./engine.js";
import { download, message, refusal } from "./messages.js";
import { dropdown, keepRows, showValue } from "./rows.js";
import * as workspace from "./workspace.js";

const engine = new Engine();
const figure = /** @type {HTMLSelectElement} */ (byId("figure"));
/** For a table: the inputs that run across and up. @type {string[]} */
let over = [];
/** Where the user holds the others. @type {Map<string, string>} */
const held = new Map();
/** @type {Drawing | undefined} */
let drawn;

/** @typedef {{label: string, value: string, choices: string[], choose: (value: string) => void}} Axis */

/** @type {(axes: Axis[]) => void} */
const showAxes = keepRows(byId("axes"), ({ label, choices }) => JSON.stringify([label, choices]), ({ label, choices, choose }) => {
  const field = choices.length > 0 ? dropdown(choices.map((choice) => [choice, choice || "nothing"])) : /** @type {HTMLInputElement} */ (html("input", { type: "number", step: "any" }));
  field.oninput = () => {
    if (choices.length === 0 && field.value === "") return;
    choose(field.value);
    drawing.refresh();
  };
  return { element: html("label", {}, [`${label} `, field]), update: ({ value }) => showValue(field, value) };
});

/** Choosing the other side's input swaps the two. @param {number} side @param {string} input */
function plotOver(side, input) {
  const sides = [...(drawn?.over ?? [])];
  if (sides[1 - side] === input) sides[1 - side] = sides[side];
  sides[side] = input;
  over = sides.filter(Boolean);
  for (const name of over) held.delete(name);
}

/** @param {Drawing} shown */
function present(shown) {
  const { names, name, inputs, at, svg, why_not } = (drawn = shown);
  fill(figure, names.map(([name, kind]) => html("option", { value: name }, [`${kind} ${name}`])));
  figure.value = name;
  const sides = [{ label: "Across", choices: inputs }, { label: "Up", choices: ["", ...inputs] }].filter(() => inputs.length > 1);
  showAxes([
    ...sides.map((axis, side) => ({ ...axis, value: shown.over[side] ?? "", choose: (/** @type {string} */ input) => plotOver(side, input) })),
    ...at.map(([input, value, choices]) => ({ label: `${input} =`, value: held.get(input) ?? value, choices, choose: (/** @type {string} */ to) => held.set(input, to) })),
  ]);
  fill(byId("drawing-status"), message(why_not ?? "", [], "bad"));
  // As an image, it can run nothing.
  fill(byId("canvas"), svg ? [html("img", { alt: `A picture of ${name}`, src: `data:image/svg+xml,${encodeURIComponent(svg)}` })] : []);
}

function forgetAxes() {
  over = [];
  held.clear();
}

/** @type {Tab} */
export const drawing = {
  async refresh() {
    const request = { project: workspace.project, name: figure.value, over, at: [...held].map((pair) => pair.join("=")) };
    // The last picture stays while the text has errors.
    await engine.askInstead("draw", request).then(present, (error) => fill(byId("drawing-status"), refusal(error)));
  },
  clear() {
    engine.abandon();
    forgetAxes();
    present({ names: [], name: "", inputs: [], over: [], at: [] });
  },
};

figure.onchange = () => {
  forgetAxes();
  drawing.refresh();
};
byId("download-drawing").onclick = () => drawn?.svg && download(`${drawn.name}.svg`, drawn.svg);
