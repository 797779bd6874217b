// A tick's variables, and the events that wait.

import { byId, fill, html } from "page/dom.js";
import { itemsOf } from "page/recording.js";

/** A tick can go through a long list, with a new value for each element. */
const VALUES_SHOWN = 12;

/** @typedef {{owner: number | null, name: string, values: string[]}} History */

/** @param {Tick} tick */
export function showVariables(tick) {
  const rows = [...queuesOf(tick).map(queueRow), ...historiesOf(tick).map((history) => variableRow(tick.course.program, history))];
  fill(byId("variables"), rows.length > 0 ? rows : [html("p", { class: "dim" }, ["None."])]);
}

/** Each variable with the values that it had in the tick, in order. @param {Tick} tick */
function historiesOf(tick) {
  /** @type {Map<string, History>} */
  const variables = new Map();
  for (const { owner, name, value } of [...itemsOf(tick, "Variable"), ...itemsOf(tick, "Changed")]) {
    const variable = variables.get(`${owner} ${name}`) ?? { owner, name, values: [] };
    if (variable.values.at(-1) !== value) variable.values.push(value);
    variables.set(`${owner} ${name}`, variable);
  }
  return [...variables.values()];
}

/** Each queue that held an event as the tick began or ended. It has `after` only if it changed. @param {Tick} tick */
function queuesOf(tick) {
  /** @type {Map<string, {before?: Queue, after?: Queue}>} */
  const queues = new Map();
  for (const { at_end: atEnd, queue } of itemsOf(tick, "Waiting")) {
    queues.set(queue.name, { ...queues.get(queue.name), [atEnd ? "after" : "before"]: queue });
  }
  return [...queues.values()];
}

/** @param {Program} program @param {History} history */
function variableRow(program, { owner, name, values }) {
  const [before, last] = [values.slice(0, -1), values[values.length - 1]];
  const hidden = values.length - VALUES_SHOWN;
  if (hidden > 1) before.splice(VALUES_SHOWN / 2, hidden, `(${hidden} more)`);
  return html("div", { class: "variable" }, [
    `${name} = `,
    ...before.map((value) => `${value} → `),
    before.length > 0 ? html("b", {}, [last]) : last,
    html("span", { class: "dim" }, [owner === null ? "" : ` in ${program.nodes[owner].label}`]),
  ]);
}

/** @param {ReturnType<typeof queuesOf>[number]} queue */
function queueRow({ before, after }) {
  const listed = (/** @type {Queue | undefined} */ queue) => {
    if (!queue?.count) return "none";
    const more = queue.count - queue.oldest.length;
    return queue.oldest.join(", ") + (more > 0 ? ` and ${more} more` : "");
  };
  return html("div", { class: "variable" }, [
    html("span", { class: "dim" }, ["waiting: "]),
    listed(before),
    ...(after ? [" → ", html("b", {}, [listed(after)])] : []),
  ]);
}
