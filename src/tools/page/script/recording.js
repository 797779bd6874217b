// Unpacking the recording, and reading what a tick's steps add up to.

/** @type {Status[]} */
const EVENTS = ["unfinished", "succeeded", "failed", "running", "halted", "stopping", "held back"];

/** @param {string} packed JSON, as gzip in base64. @returns {Promise<unknown>} */
export function unpack(packed) {
  const text = atob(packed);
  const bytes = new Uint8Array(text.length).map((_, index) => text.charCodeAt(index));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

/** @param {Recording} recording @param {number} agent */
export async function ticksOf(recording, agent) {
  /** @type {Tick[]} */
  const ticks = [];
  for (const stored of /** @type {StoredTick[]} */ (await unpack(recording.tracks[agent]))) {
    if (typeof stored === "number") {
      ticks.push({ ...ticks[ticks.length - 1], seconds: stored });
    } else {
      const [seconds, program, variables, steps] = stored;
      ticks.push({ seconds, program: recording.programs[program], variables, steps });
    }
  }
  return ticks;
}

/**
 * What became of each node that the tick touched, with the latest node last. A node may have
 * several statuses, as when it is halted and starts again.
 * @param {Tick} tick
 */
export function statusesOf(tick) {
  /** @type {Map<number, Status[]>} */
  const statuses = new Map();
  for (const step of tick.steps) {
    if (typeof step !== "number") continue;
    const [node, status] = [Math.floor(step / EVENTS.length), EVENTS[step % EVENTS.length]];
    // That it answers running goes without saying.
    if (status === "running" && statuses.get(node)?.at(-1) === "held back") continue;
    const earlier = (statuses.get(node) ?? []).filter((old) => old !== "unfinished" && old !== status);
    statuses.delete(node);
    statuses.set(node, [...earlier, status]);
  }
  return statuses;
}

/** Whether the node is inside a tree of `std`, which is shown as one node. @param {Program} program @param {number} node */
export const isHidden = ({ nodes, sources }, node) => node > 0 && sources[nodes[node].head[0]][0] === "<std>";

/**
 * What the agent is at: the innermost nodes that the tick left open, or else the last action that answered.
 * @param {Program} program @param {Map<number, Status[]>} statuses
 */
export function focusOf(program, statuses) {
  const { nodes } = program;
  /** @param {Status[]} wanted */
  const endingIn = (...wanted) =>
    [...statuses].filter(([, all]) => wanted.includes(all[all.length - 1])).map(([node]) => node);
  const open = endingIn("running", "stopping", "held back", "unfinished");
  const outer = new Set();
  for (let node of open) {
    while (node > 0 && !outer.has((node = nodes[node].parent))) outer.add(node);
  }
  const innermost = open.filter((node) => !outer.has(node) && statuses.get(node)?.at(-1) !== "held back");
  const calls = innermost.filter((node) => isHidden(program, node)).map((node) => {
    while (isHidden(program, node)) node = nodes[node].parent;
    return node;
  });
  if (open.length > 0) return [...innermost.filter((node) => !isHidden(program, node)), ...calls];
  return endingIn("succeeded", "failed").filter((node) => nodes[node].kind === "action").slice(-1);
}

/** The focus in words, or else how the entry tree ended. @param {Tick} tick */
export function activityOf(tick) {
  const statuses = statusesOf(tick);
  const { nodes, captions } = tick.program;
  const labels = focusOf(tick.program, statuses).map((node) => captions[node] ?? nodes[node].label);
  return labels.join(" + ") || `(${statuses.get(0)?.at(-1) ?? "idle"})`;
}

/** @param {Tick} tick */
export const inferencesOf = (tick) =>
  tick.steps.flatMap((step) => (typeof step === "object" && "Inferred" in step ? [step.Inferred] : []));

/** Each variable with the values that it had in the tick, in order. @param {Tick} tick */
export function variablesOf(tick) {
  const changes = tick.steps.flatMap((step) => (typeof step === "object" && "Changed" in step ? [step.Changed] : []));
  /** @type {Map<string, {owner: number | null, name: string, values: string[]}>} */
  const variables = new Map();
  for (const { owner, name, value } of [...tick.variables, ...changes]) {
    const variable = variables.get(`${owner} ${name}`) ?? { owner, name, values: [] };
    if (variable.values.at(-1) !== value) variable.values.push(value);
    variables.set(`${owner} ${name}`, variable);
  }
  return [...variables.values()];
}

/** For each node that the tick entered, how often. @param {Tick} tick */
export function entriesOf(tick) {
  /** @type {Map<number, number>} */
  const entries = new Map();
  for (const step of tick.steps) {
    if (typeof step !== "number" || step % EVENTS.length !== 0) continue;
    const node = step / EVENTS.length;
    entries.set(node, (entries.get(node) ?? 0) + 1);
  }
  return entries;
}

/** Each queue that held an event as the tick began or ended. It has `after` only if it changed. @param {Tick} tick */
export function queuesOf(tick) {
  /** @type {Map<string, {before?: Queue, after?: Queue}>} */
  const queues = new Map();
  for (const step of tick.steps) {
    if (typeof step !== "object" || !("Waiting" in step)) continue;
    const { at_end: atEnd, queue } = step.Waiting;
    queues.set(queue.name, { ...queues.get(queue.name), [atEnd ? "after" : "before"]: queue });
  }
  return [...queues.values()];
}
