// One tick: the tree, the source, the tables and the variables.

import { byId, fill, html } from "page/dom.js";
import { entriesOf, focusOf, inferencesOf, queuesOf, statusesOf, variablesOf } from "page/recording.js";
import { Source } from "page/source.js";
import { explain } from "page/tables.js";
import { showTree } from "page/tree.js";

/** A tick can go through a long list, with a table's call and a new value for each element. */
const [CALLS_SHOWN, VALUES_SHOWN] = [20, 12];

/** @type {{program: Program, source: Source, drawTree: ReturnType<typeof showTree>, focus?: number} | undefined} */
let shown;

/** @param {Tick} tick */
export function inspect(tick) {
  const { program } = tick;
  if (shown?.program !== program) {
    const source = new Source(program);
    shown = { program, source, drawTree: showTree(program, (place) => source.reveal(place)) };
  }
  const { source, drawTree } = shown;
  const [statuses, inferences] = [statusesOf(tick), inferencesOf(tick)];

  const calls = inferences.slice(0, CALLS_SHOWN).map((inference) => explain(program, inference, source));
  if (inferences.length > CALLS_SHOWN) {
    calls.push(html("p", { class: "dim" }, [`These are the first ${CALLS_SHOWN} of ${inferences.length} calls.`]));
  }
  fill(byId("tables"), calls.length > 0 ? calls : [html("p", { class: "dim" }, ["No table was asked in this tick."])]);
  const variables = [...queuesOf(tick).map(queueRow), ...variablesOf(tick).map((variable) => variableRow(program, variable))];
  fill(byId("variables"), variables.length > 0 ? variables : [html("p", { class: "dim" }, ["None."])]);

  source.light([
    ...[...statuses]
      .filter(([node]) => program.nodes[node].kind !== "body")
      .map(([node, all]) => ({ place: program.nodes[node].head, status: all[all.length - 1] })),
    ...inferences.flatMap(({ table, fired }) =>
      fired.map(([rule]) => ({ place: program.tables[table].rules[rule], status: "fired" })),
    ),
  ]);
  // The panels follow the agent only when it moves on, so that the reader can scroll meanwhile.
  const focus = focusOf(program, statuses).at(0);
  const moved = focus === shown.focus ? undefined : focus;
  shown.focus = focus;
  drawTree(statuses, entriesOf(tick), moved);
  if (moved !== undefined) source.reveal(program.nodes[moved].head);
}

/** @param {Program} program @param {ReturnType<typeof variablesOf>[number]} variable */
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
