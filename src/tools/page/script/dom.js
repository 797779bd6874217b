// Building the page. Text only ever becomes text nodes and attribute values, never markup.

/** @typedef {Record<string, string | number>} Attributes */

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
  for (const child of children) element.append(child);
  return element;
}

/** Unlike `replaceChildren`, it takes any number of them. @param {Element} element @param {(Node | string)[]} children */
export function fill(element, children) {
  element.replaceChildren();
  set(element, {}, children);
}

/** @param {string} tag @param {Attributes} [attributes] @param {(Node | string)[]} [children] */
export const html = (tag, attributes = {}, children = []) => set(document.createElement(tag), attributes, children);

/** @param {string} tag @param {Attributes} [attributes] @param {(Node | string)[]} [children] */
export const svg = (tag, attributes = {}, children = []) =>
  set(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/** A style that sets `--hue` to one of the palette. @param {number} index */
export const hue = (index) => `--hue: var(--hue-${index % 8})`;

/** Scrolls a panel, and never the page, to show an element. @param {HTMLElement} panel @param {HTMLElement} element */
export function reveal(panel, element) {
  const top = element.offsetTop - panel.scrollTop;
  if (top < 0 || top + element.offsetHeight > panel.clientHeight) panel.scrollTop += top - panel.clientHeight / 2;
}

/** How far across an element the pointer is, from 0 to 1. @param {MouseEvent} event @param {Element} element */
export function across(event, element) {
  const { left, width } = element.getBoundingClientRect();
  return (event.clientX - left) / width;
}
