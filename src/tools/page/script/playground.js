// What this page and the playground tell each other, when it is in a frame of that one.

import { programsOf, ticksOf } from "page/recording.js";

/** @param {(ticks: Tick[]) => void} show */
export function listenToSandbox(show) {
  /** @type {Tick[]} */
  let ticks = [];
  /** @type {Map<number, Program>} */
  const programs = new Map();
  let unpacking = Promise.resolve();
  const take = async (/** @type {SandboxNews} */ { kept, library, track }) => {
    for (const [number, program] of programsOf(library)) programs.set(number, program);
    const added = await ticksOf(track, programs);
    if (kept === ticks.length && added.length === 0) return;
    ticks = ticks.slice(0, kept).concat(added);
    show(ticks);
  };
  addEventListener("message", ({ source, data }) => {
    if (source === parent) unpacking = unpacking.then(() => take(data));
  });
  tellSandbox(undefined);
}

/** The first message also says that this page listens. @param {number | undefined} earlier The tick that is shown, unless it is the last. */
export const tellSandbox = (earlier) => parent.postMessage({ earlier }, "*");

// A file that is dragged in from the side never touches the playground, which is the one to take it.
if (location.protocol === "about:") addEventListener("dragenter", ({ dataTransfer }) => dataTransfer?.types.includes("Files") && parent.postMessage("dragging", "*"));
