// Finding the ticks in which a node starts or is halted.

import { itemsOf, standIn } from "page/recording.js";

/** @typedef {(tick: Tick, before: Tick | undefined) => boolean} Wanted */

/** @type {WeakMap<Choice, WeakMap<Program, number | undefined>>} */
const counterparts = new WeakMap();

/** The same node in another version of its program: by its text, or else by its kind and place. @param {Choice} choice @param {Program} program */
export function counterpart(choice, program) {
  if (choice.program === program) return choice.node;
  const known = counterparts.get(choice) ?? new WeakMap();
  counterparts.set(choice, known);
  if (!known.has(program)) known.set(program, follow(choice, program));
  return /** @type {number | undefined} */ (known.get(program));
}

/** @param {Choice} choice @param {Program} program */
function follow({ program: old, node }, program) {
  const path = [];
  for (; node > 0; node = old.nodes[node].parent) path.push(node);
  if (old.nodes[0].label !== program.nodes[0]?.label) return undefined;
  let found = 0;
  for (const step of path.reverse()) {
    const [{ label, kind, parent }, children] = [old.nodes[step], program.children[found]];
    const siblings = old.children[parent];
    const rank = siblings.filter((it) => old.nodes[it].label === label).indexOf(step);
    const inPlace = children[siblings.indexOf(step)];
    const isEdited = program.nodes[inPlace]?.kind === kind && !siblings.some((it) => old.nodes[it].label === program.nodes[inPlace].label);
    const child = children.filter((it) => program.nodes[it].label === label).at(rank) ?? (isEdited ? inPlace : undefined);
    if (child === undefined) return undefined;
    found = child;
  }
  return found;
}

/** @param {Choice} choice @returns {Wanted} */
export const startOf = (choice) => ({ course }) => {
  const node = counterpart(choice, course.program) ?? -1;
  // Braces start with the first node in them.
  return course.entries.has(course.program.nodes[node]?.kind === "body" ? node + 1 : node);
};

/**
 * Of that node or by it, or any halt if none is chosen. A branch that takes long to stop counts once.
 * @param {Choice | undefined} choice @returns {Wanted}
 */
export const haltOf = (choice) => (tick, before) => {
  const { course } = tick;
  const isNew = (/** @type {number} */ node) =>
    course.halted.has(node) && !(before?.course.program === course.program && before.course.statuses.get(node)?.at(-1) === "stopping");
  if (course.halted.size === 0) return false;
  if (!choice) return [...course.halted].some(isNew);
  const node = counterpart(choice, course.program);
  return node !== undefined && (isNew(standIn(course, node)) || itemsOf(tick, "Remark").some(({ by }) => by === node));
};

/** The nearest such frame after or before this one. @param {Tick[]} ticks @param {Wanted} wanted @param {number} frame @param {1 | -1} direction */
export function find(ticks, wanted, frame, direction) {
  for (let at = direction > 0 ? frame + 1 : Math.min(frame, ticks.length) - 1; at >= 0 && at < ticks.length; at += direction) {
    if (wanted(ticks[at], ticks[at - 1])) return at;
  }
  return undefined;
}
