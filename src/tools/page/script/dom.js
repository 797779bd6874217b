// Building the page. Text only ever becomes text nodes and attribute values, never markup.

/** @typedef {Record<string, string | number>} Attributes */

const RIGHT_TO_LEFT = /[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc\u{10800}-\u{10fff}\u{1e800}-\u{1efff}]/u;
/** They would reorder or hide the text around them. */
const CONTROLS = /(?![\t\n])[\p{Cc}\p{Bidi_Control}\u2028\u2029]/gu;

/** @param {string} id */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/**
 * @template {Element} E
 * @param {E} element @param {Attributes} attributes @param {(Node | string)[]} [children]
 */
export function set(element, attributes, children = []) {
  for (const [name, value] of Object.entries(attributes)) {
    // Even the same value would make the browser work out the element's style again.
    if (element.getAttribute(name) !== String(value)) element.setAttribute(name, String(value));
  }
  for (const child of children) {
    if (typeof child === "string") appendText(element, child);
    else element.append(child);
  }
  return element;
}

/** Each stretch of right-to-left words is kept to itself, or `a > b` would read as `b < a`. @param {Element} element @param {string} text */
function appendText(element, text) {
  text = printable(text);
  if (!RIGHT_TO_LEFT.test(text)) return element.append(text);
  const holdsOnlyText = element instanceof HTMLOptionElement || element instanceof SVGElement;
  const parts = text.split(/([\p{L}\p{M}\p{N}_\p{Join_Control}]+)/u);
  for (let start = 0, end; start < parts.length; start = end) {
    end = start + 1;
    if (!RIGHT_TO_LEFT.test(parts[start])) {
      element.append(parts[start]);
      continue;
    }
    while (parts[end] === " " && RIGHT_TO_LEFT.test(parts[end + 1] ?? "")) end += 2;
    const words = parts.slice(start, end).join("");
    element.append(holdsOnlyText ? `\u2068${words}\u2069` : Object.assign(document.createElement("bdi"), { textContent: words }));
  }
}

/** @param {string} text */
export const printable = (text) => text.replace(CONTROLS, (control) => `\\u{${control.codePointAt(0)?.toString(16)}}`);

/** Unlike `replaceChildren`, it takes any number of them. @param {Element} element @param {(Node | string)[]} children */
export function fill(element, children) {
  element.replaceChildren();
  set(element, {}, children);
}

/** Leaves it alone if it has that text, so that a selection lasts and an alert is not read out again. @param {string} id @param {string} text */
export function say(id, text) {
  if (byId(id).textContent !== text) fill(byId(id), [text]);
}

/** @param {string} tag @param {Attributes} [attributes] @param {(Node | string)[]} [children] */
export const html = (tag, attributes = {}, children = []) => set(document.createElement(tag), attributes, children);

/** @param {string} tag @param {Attributes} [attributes] @param {(Node | string)[]} [children] */
export const svg = (tag, attributes = {}, children = []) =>
  set(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/**
 * For a panel that is made anew with each tick, and so may be gone before the mouse is let go. `onPress` may be called twice.
 * @param {Attributes} attributes @param {(Node | string)[]} children @param {() => void} onPress
 */
export const button = (attributes, children, onPress) =>
  Object.assign(html("button", attributes, children), { onclick: onPress, onmousedown: onPress });

/** A style that sets `--hue` to one of the palette. @param {number} index */
export const hue = (index) => `--hue: var(--hue-${index % 8})`;

/** "10,000" @param {number} number */
export const thousands = (number) => number.toLocaleString("en");

/** Scrolls a panel, and never the page, to show an element. @param {HTMLElement} panel @param {HTMLElement} element */
export function reveal(panel, element) {
  const top = element.offsetTop - panel.scrollTop;
  if (top < 0 || top + element.offsetHeight > panel.clientHeight) panel.scrollTop += top - panel.clientHeight / 2;
}

/** How far across an element the pointer is, from 0 to 1. @param {MouseEvent} event @param {Element} element */
export function across(event, element) {
  const { left, width } = element.getBoundingClientRect();
  return Math.max(0, Math.min((event.clientX - left) / width, 1));
}
