// Unpacking the recording, and reading what a tick's steps add up to.

/** @type {Status[]} */
const EVENTS = ["unfinished", "succeeded", "failed", "running", "halted", "stopping", "held back"];

/** @param {string} packed Gzip in base64. */
export function inflate(packed) {
  const text = atob(packed);
  const bytes = new Uint8Array(text.length).map((_, index) => text.charCodeAt(index));
  return new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
}

/** @param {string} packed JSON, as gzip in base64. @returns {Promise<unknown>} */
export const unpack = (packed) => new Response(inflate(packed)).json();

/** By their numbers. @param {Library} library @returns {Map<number, Program>} */
export function programsOf({ texts, programs }) {
  const all = Object.entries(programs).map(([number, { text, nodes }]) => {
    const children = nodes.map(() => /** @type {number[]} */ ([]));
    nodes.forEach(({ parent }, id) => id > 0 && children[parent].push(id));
    return { number: Number(number), ...texts[text], nodes, children };
  });
  return new Map(all.map((program) => [program.number, program]));
}

/** @param {string} track @param {Map<number, Program>} programs */
export async function ticksOf(track, programs) {
  const [items, frames] = /** @type {StoredTrack} */ (await unpack(track));
  const courses = items.map(({ Nodes }) => Nodes && courseOf(/** @type {Program} */ (programs.get(Nodes[0])), Nodes[1]));
  /** @type {Tick[]} */
  const ticks = [];
  for (const frame of frames) {
    if (typeof frame === "number") {
      ticks.push({ ...ticks[ticks.length - 1], now: frame });
    } else {
      const course = /** @type {Course} */ (courses[frame[1]]);
      ticks.push({ now: frame[0], course, items: frame.slice(2).map((place) => items[place]) });
    }
  }
  return ticks;
}

/** @template {keyof Items} K @param {Tick} tick @param {K} kind */
export const itemsOf = (tick, kind) => /** @type {Items[K][]} */ (tick.items.filter((item) => kind in item).map((item) => item[kind]));

/** @param {Program} program @param {number[]} steps @returns {Course} */
function courseOf(program, steps) {
  /** @type {[Course["statuses"], Course["entries"], Course["halted"]]} */
  const [statuses, entries, halted] = [new Map(), new Map(), new Set()];
  for (const step of steps) {
    const [node, status] = [Math.floor(step / EVENTS.length), EVENTS[step % EVENTS.length]];
    if (status === "unfinished") entries.set(node, (entries.get(node) ?? 0) + 1);
    if (status === "halted" || status === "stopping") halted.add(node);
    // That it answers running goes without saying.
    if (status === "running" && statuses.get(node)?.at(-1) === "held back") continue;
    const earlier = (statuses.get(node) ?? []).filter((old) => old !== "unfinished" && old !== status);
    statuses.delete(node);
    statuses.set(node, [...earlier, status]);
  }
  const focus = focusOf(program, statuses);
  const labels = focus.map((node) => program.nodes[node].caption ?? program.nodes[node].label);
  // The entry tree is the last to answer or be halted.
  const ending = [...statuses.values()].at(-1)?.at(-1) ?? "no tick";
  return { program, statuses, entries, halted, focus, activity: labels.join(" + ") || `(${ending})` };
}

/**
 * The innermost nodes that the tick left open, or else the last action that answered.
 * @param {Program} program @param {Map<number, Status[]>} statuses
 */
function focusOf({ nodes }, statuses) {
  /** @param {Status[]} wanted */
  const endingIn = (...wanted) =>
    [...statuses].filter(([, all]) => wanted.includes(all[all.length - 1])).map(([node]) => node);
  const open = endingIn("running", "stopping", "held back", "unfinished");
  const outer = new Set();
  for (let node of open) {
    while (node > 0 && !outer.has((node = nodes[node].parent))) outer.add(node);
  }
  const innermost = open.filter((node) => !outer.has(node) && statuses.get(node)?.at(-1) !== "held back");
  const calls = innermost.filter((node) => nodes[node].hidden).map((node) => {
    while (nodes[node].hidden) node = nodes[node].parent;
    return node;
  });
  if (nodes.length === 1) return [...statuses.keys()];
  if (open.length > 0) return [...innermost.filter((node) => !nodes[node].hidden), ...calls];
  return endingIn("succeeded", "failed").filter((node) => nodes[node].kind === "action").slice(-1);
}

/** Braces stand for the latest node in them that the tick has touched. @param {Course} course @param {number} node @returns {number} */
export function standIn(course, node) {
  const { nodes } = course.program;
  if (nodes[node].kind !== "body") return node;
  return [...course.statuses.keys()].findLast((child) => child !== node && nodes[child].parent === node) ?? node;
}

/** In seconds, with all the digits that tell two milliseconds apart. @param {number} nanoseconds */
export const seconds = (nanoseconds) => `${Number((nanoseconds / 1e9).toFixed(3))} s`;
