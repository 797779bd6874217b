// What one agent did over time, as colored strips.

import { across, byId, fill, html, hue, set, svg } from "page/dom.js";

/** The frame where the next or the previous stretch begins. @param {string[]} names @param {number} frame @param {1 | -1} direction */
export function changeNear(names, frame, direction) {
  if (direction > 0 && frame >= names.length) return frame;
  for (let at = Math.min(frame + direction, names.length); at >= 0 && at <= names.length; at += direction) {
    if (at === 0 || names[at] !== names[at - 1]) return at;
  }
  return frame;
}

/** @param {Timeline[]} timelines @param {import("page/player.js").Player} player @returns {(frame: number) => void} */
export function showStrips(timelines, player) {
  const strips = timelines.map((timeline) => strip(timeline, player));
  fill(byId("strips"), strips.flatMap(({ parts }) => parts));
  return (frame) => strips.forEach(({ draw }) => draw(frame));
}

/** @param {Timeline} timeline @param {import("page/player.js").Player} player */
function strip({ title, names, order }, player) {
  // Names with no fixed order get paler colors, as many as it takes, each a golden angle from the last.
  const color = order ? hue : (/** @type {number} */ index) => `--hue: oklch(${index % 2 ? 0.62 : 0.8} 0.09 ${230 + index * 137.5})`;
  const frames = player.last + 1;
  const outlines = new Map(order?.map((name) => [name, ""]));
  for (let start = 0, end; start < names.length; start = end) {
    end = changeNear(names, start, 1);
    outlines.set(names[start], `${outlines.get(names[start]) ?? ""}M${start} 0H${end}V1H${start}z`);
  }
  const used = [...outlines].map(([name, d], index) => ({ name, d, style: color(index) })).filter(({ d }) => d);
  const cursor = svg("line", { class: "cursor", y1: -0.2, y2: 1.2 });
  const paths = used.map(({ name, d, style }) => svg("path", { d, style }, [svg("title", {}, [name])]));
  const bar = svg("svg", { viewBox: `0 0 ${frames} 1`, preserveAspectRatio: "none" }, [...paths, cursor]);
  bar.onclick = (event) => player.seek(changeNear(names, Math.floor(across(event, bar) * frames) + 1, -1));
  const keys = used.map(({ name, style }) => html("span", { style }, [html("i"), name]));
  return {
    parts: [html("h2", {}, [title]), bar, html("div", { class: "legend" }, keys)],
    /** @param {number} frame */
    draw(frame) {
      set(cursor, { x1: frame + 0.5, x2: frame + 0.5 });
      keys.forEach((key, index) => key.classList.toggle("current", used[index].name === names[frame]));
    },
  };
}
