// A control that fits a type.

import { html } from "page/dom.js";
import { button } from "./messages.js";
import { dropdown, keepRows, showValue } from "./rows.js";

/** Of each host type, besides `none`. */
const HOST_VALUES = 12;
const BLANKS = { bool: "false", int: "0", float: "0", duration: "0", string: "" };

/** Says whether the library took it. @typedef {(key: string, values: string[]) => Promise<boolean>} Setter */

/** Controls with the same can share their elements. @param {Control} control */
export const shapeOf = (control) => JSON.stringify({ ...control, values: null });

/** @param {Control} control @param {string} name What it is called to a screen reader. @param {(value: string) => Promise<boolean>} set @returns {import("./rows.js").Row<string>} */
function single(control, name, set) {
  const input = (/** @type {Record<string, string>} */ attributes) => /** @type {HTMLInputElement} */ (html("input", { ...attributes, "aria-label": name }));
  if (control.kind === "bool") {
    const box = input({ type: "checkbox" });
    box.onchange = () => set(String(box.checked));
    return { element: box, update: (value) => (box.checked = value === "true") };
  }
  /** @type {HTMLInputElement | HTMLSelectElement} */
  let field;
  if (control.kind === "enum") field = dropdown(control.members.map((member) => [member, member]));
  else if (control.kind === "host") field = dropdown([["none", "none"], ...Array.from({ length: HOST_VALUES }, (_, at) => [`${at + 1}`, `${control.name}(${at + 1})`])]);
  else if (control.kind === "string") field = input({ list: "strings" });
  else field = input({ type: "number", step: control.kind === "int" ? "1" : "any" });
  field.ariaLabel = name;
  sendAsTyped(field, () => set(field.value));
  const update = (/** @type {string} */ value) => {
    // It may be left from when the input was a number.
    if (control.kind === "host" && Number(value) > HOST_VALUES && field.value !== value) field.append(new Option(`${control.name}(${value})`, value));
    showValue(field, value);
  };
  return { element: control.kind === "duration" ? html("span", {}, [field, " s"]) : field, update };
}

/** A number that is only begun, such as `-`, is no mistake until the field is left. @param {HTMLInputElement | HTMLSelectElement} field @param {() => Promise<boolean>} send */
export function sendAsTyped(field, send) {
  const isBegun = () => field.type === "number" && field.value === "";
  const sendNow = async () => {
    field.ariaInvalid = null;
    field.ariaInvalid = (await send()) ? null : "true";
  };
  // Typing then replaces the 0 that is there.
  field.onfocus = () => field instanceof HTMLInputElement && field.type === "number" && field.select();
  field.oninput = () => isBegun() || sendNow();
  field.onchange = () => isBegun() && sendNow();
}

/** @param {Control} control @param {string} name @param {Setter} set @returns {import("./rows.js").Row<string[]>} */
function list(control, name, set) {
  /** @type {string[]} */
  let values = [];
  const change = (/** @type {string[]} */ changed) => set(control.key, (values = changed));
  const blank = () => (control.kind === "enum" ? control.members[0] : control.kind === "host" ? String((values.length % HOST_VALUES) + 1) : BLANKS[control.kind]);
  const [elements, add] = [html("span", { class: "elements" }), button(["+"], () => change([...values, blank()]), { "aria-label": `Add to ${name}` })];
  /** @type {(values: string[]) => void} */
  const show = keepRows(elements, (_, place) => String(place), (_, place) => {
    const { element, update } = single(control, `${name}, element ${place + 1}`, (value) => change(values.with(place, value)));
    const remove = () => {
      add.focus();
      change(values.toSpliced(place, 1));
    };
    return { element: html("span", {}, [element, button(["×"], remove, { "aria-label": `Remove element ${place + 1} of ${name}` })]), update };
  });
  return { element: html("span", { class: "list" }, [elements, add]), update: (shown) => show((values = shown)) };
}

/** With its label. @param {Control} control @param {Setter} set @returns {import("./rows.js").Row<Control>} */
export function controlRow(control, set) {
  const name = control.is_question ? control.key : control.key.replace(".", " ");
  const { element, update } = control.is_list ? list(control, name, set) : single(control, name, (value) => set(control.key, [value]));
  const row = html(control.is_list ? "div" : "label", { class: control.is_question ? "row part" : "row" }, [html("code", {}, [control.label]), element]);
  return { element: row, update: ({ values }) => /** @type {(value: unknown) => void} */ (update)(control.is_list ? values : values[0]) };
}
