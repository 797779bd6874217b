// Each team's figures over time, and how often it has shown each behavior.

import { across, byId, fill, html, set, svg } from "page/dom.js";
import { spaced } from "page/field.js";

const TEAMS = [0, 1];
/** The most points in a line. */
const POINTS = 600;

/** @param {Battle} battle @param {import("page/player.js").Player} player @returns {(frame: number) => void} */
export function showCharts(battle, player) {
  const teams = TEAMS.map((team) => tally(battle, team));
  const charts = [
    chart("Soldiers left", teams.map(({ left }) => left), player),
    chart("Mean health", teams.map(({ health }) => health), player),
    chart("Mean stamina", teams.map(({ stamina }) => stamina), player),
  ];
  return (frame) => {
    for (const draw of charts) draw(frame);
    const shares = teams.map(({ counts }) => {
      const total = counts.reduce((sum, count) => sum + count[frame], 0);
      return counts.map((count) => count[frame] / total);
    });
    const row = (/** @type {string} */ name, /** @type {number} */ behavior) => {
      const [first, second] = shares.map((its, team) => [
        html("span", {}, [`${Math.round(its[behavior] * 100)}%`]),
        html("i", { class: `team-${team}`, style: `width: ${its[behavior] * 100}%` }),
      ]);
      return [...first, html("span", { class: "dim" }, [spaced(name)]), ...second.reverse()];
    };
    fill(byId("frequencies"), battle.behaviors.flatMap(row));
  };
}

/** For each frame: the living, their means, and the count of each behavior up to it. @param {Battle} battle @param {number} team */
function tally(battle, team) {
  const series = () => new Float64Array(battle.updates + 1);
  const [left, health, stamina, counts] = [series(), series(), series(), battle.behaviors.map(series)];
  for (const { states, deeds } of battle.soldiers.filter((soldier) => soldier.team === team)) {
    states.forEach((state, frame) => {
      if (state[2] === 0) return;
      left[frame] += 1;
      health[frame] += state[2] / 100;
      stamina[frame] += state[3] / 100;
    });
    deeds.forEach(([behavior], frame) => (counts[behavior][frame] += 1));
  }
  for (const count of counts) count.forEach((_, frame) => (count[frame] += count[frame - 1] ?? 0));
  const mean = (/** @type {Float64Array} */ sums) => sums.map((sum, frame) => sum / left[frame]);
  return { left, health: mean(health), stamina: mean(stamina), counts };
}

/**
 * A team with nobody left has no mean, which is NaN here.
 * @param {string} title @param {Float64Array[]} series @param {import("page/player.js").Player} player
 */
function chart(title, series, player) {
  const top = Math.max(...series.map((values) => values.reduce((most, value) => Math.max(most, value || 0), 1)));
  const frames = Array.from({ length: POINTS + 1 }, (_, point) => Math.round((point / POINTS) * player.last));
  const lines = series.map((values, team) => {
    const points = frames.filter((frame) => values[frame] >= 0).map((frame) => `${frame},${top - values[frame]}`);
    return svg("polyline", { class: `series team-${team}`, points: points.join(" ") });
  });
  const cursor = svg("line", { class: "cursor", y2: top });
  const plot = svg("svg", { viewBox: `0 0 ${player.last} ${top}`, preserveAspectRatio: "none" }, [...lines, cursor]);
  plot.onclick = (event) => player.seek(Math.round(across(event, plot) * player.last));
  const figures = TEAMS.map((team) => html("b", { class: `team-${team}` }));
  byId("charts").append(html("div", {}, [html("h2", {}, [title]), html("p", {}, figures), plot]));
  return (/** @type {number} */ frame) => {
    set(cursor, { x1: frame, x2: frame });
    figures.forEach((figure, team) => {
      const value = series[team][frame];
      figure.textContent = `${"●○"[team]} ${value >= 0 ? Math.round(value) : "–"}`;
    });
  };
}
