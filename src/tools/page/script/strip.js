// What one agent did over time, as colored strips.

import { across, byId, fill, html, hue, set, svg } from "page/dom.js";

/** More than a screen has pixels. Drawing every change of a long trace would make the cursor lag. */
const COLUMNS = 2000;
const NAMES_SHOWN = 60;

/** The frame where the next or the previous stretch begins. @param {string[]} names @param {number} frame @param {1 | -1} direction */
export function changeNear(names, frame, direction) {
  if (direction > 0 && frame >= names.length) return frame;
  for (let at = Math.min(frame + direction, names.length); at >= 0 && at <= names.length; at += direction) {
    if (at === 0 || names[at] !== names[at - 1]) return at;
  }
  return frame;
}

/**
 * @param {Timeline[]} timelines @param {number[]} halts Their frames. @param {number} frames @param {import("page/player.js").Player} player
 * @returns {(frame: number) => void}
 */
export function showStrips(timelines, halts, frames, player) {
  const strips = timelines.map((timeline) => strip(timeline, frames, player));
  const stride = Math.ceil(frames / COLUMNS);
  const columns = new Set(halts.map((frame) => frame - (frame % stride)));
  const marks = bar(frames, [svg("path", { class: "halts", d: [...columns].map((frame) => `M${frame + stride / 2} 0V1`).join("") })], (frame) =>
    player.seek(halts.reduce((best, halt) => (Math.abs(halt - frame) < Math.abs(best - frame) ? halt : best), halts[0] ?? frame)),
  );
  fill(byId("strips"), [...strips.flatMap(({ parts }) => parts), html("h2", {}, ["Halts"]), marks.element]);
  return (frame) => [...strips, marks].forEach(({ draw }) => draw(frame));
}

/** @param {number} frames @param {Element[]} shapes @param {(frame: number) => void} onPress */
function bar(frames, shapes, onPress) {
  const cursor = svg("line", { class: "cursor", y1: -0.2, y2: 1.2 });
  const element = svg("svg", { viewBox: `0 0 ${Math.max(frames, 1)} 1`, preserveAspectRatio: "none" }, [...shapes, cursor]);
  // Not a click, since a game that is followed replaces the strip before the button is let go.
  element.onpointerdown = (event) => onPress(Math.min(Math.floor(across(event, element) * frames), frames - 1));
  return { element, draw: (/** @type {number} */ frame) => set(cursor, { x1: frame + 0.5, x2: frame + 0.5 }) };
}

/** Names with no fixed order keep their colors while ticks come and go. @type {Map<string, number>} */
const colors = new Map();

/** Paler than the palette, and each a golden angle from the last. @param {string} name */
function colorOf(name) {
  const index = colors.get(name) ?? colors.size;
  colors.set(name, index);
  return `--hue: oklch(${index % 2 ? 0.62 : 0.8} 0.09 ${230 + index * 137.5})`;
}

/** @param {Timeline} timeline @param {number} frames @param {import("page/player.js").Player} player */
function strip({ title, names, order }, frames, player) {
  const stride = Math.ceil(frames / COLUMNS);
  const sampled = names.filter((_, frame) => frame % stride === 0);
  const outlines = new Map(order?.map((name) => [name, ""]));
  for (let start = 0, end; start < sampled.length; start = end) {
    end = changeNear(sampled, start, 1);
    const [from, to] = [start * stride, Math.min(end * stride, names.length)];
    outlines.set(sampled[start], `${outlines.get(sampled[start]) ?? ""}M${from} 0H${to}V1H${from}z`);
  }
  const used = [...outlines].map(([name, d], index) => ({ name, d, style: order ? hue(index) : colorOf(name) })).filter(({ d }) => d);
  const paths = used.map(({ name, d, style }) => svg("path", { d, style }, [svg("title", {}, [name])]));
  const { element, draw } = bar(frames, paths, (frame) => player.seek(changeNear(names, frame + 1, -1)));
  const keys = used.slice(0, NAMES_SHOWN).map(({ name, style }) => html("span", { style }, [html("i"), html("span", {}, [name])]));
  return {
    parts: [html("h2", {}, [title]), element, html("div", { class: "legend" }, keys)],
    /** @param {number} frame */
    draw(frame) {
      draw(frame);
      keys.forEach((key, index) => key.classList.toggle("current", used[index].name === names[frame]));
    },
  };
}
