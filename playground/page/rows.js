// Fields and rows that last while what they show changes, and so keep the focus and what is half typed.

import { byId, html } from "page/dom.js";

/** @template T @typedef {{element: HTMLElement, update: (item: T) => unknown}} Row */

/**
 * Gives the function that shows a list. An item keeps its row for as long as it has the same key.
 * @template T @param {HTMLElement} container @param {(item: T, place: number) => string} keyOf @param {(item: T, place: number) => Row<T>} make
 * @returns {(items: T[]) => void}
 */
export function keepRows(container, keyOf, make) {
  /** @type {Map<string, Row<T>>} */
  let rows = new Map();
  return (items) => {
    const old = rows;
    rows = new Map(items.map((item, place) => [keyOf(item, place), old.get(keyOf(item, place)) ?? make(item, place)]));
    for (const [key, { element }] of old) if (!rows.has(key)) element.remove();
    let next = container.firstElementChild;
    [...rows.values()].forEach(({ element, update }, place) => {
      if (element === next) next = next.nextElementSibling;
      else container.insertBefore(element, next);
      update(items[place]);
    });
  };
}

/** @param {string[][]} choices Each value, and its text. */
export const dropdown = (choices) =>
  /** @type {HTMLSelectElement} */ (html("select", {}, choices.map(([value, text]) => html("option", { value }, [text]))));

/** @param {string} id Of a field. */
export const valueOf = (id) => /** @type {HTMLInputElement} */ (byId(id)).value;

/** What is being typed stays. @param {HTMLInputElement | HTMLSelectElement} field @param {string} value */
export function showValue(field, value) {
  if (field === document.activeElement && field instanceof HTMLInputElement) return;
  field.value = value;
  field.ariaInvalid = null;
}
