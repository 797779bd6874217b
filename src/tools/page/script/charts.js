// Each team's figures over time, and how often it has shown each behavior.

import { across, byId, fill, html, set, svg, thousands } from "page/dom.js";
import { spaced } from "page/legend.js";

const TEAMS = [0, 1];
/** The most points in a line. */
const POINTS = 600;

/** @param {Battle} battle @param {import("page/player.js").Player} player @returns {(frame: number) => void} */
export function showCharts(battle, player) {
  const teams = TEAMS.map((team) => tally(battle, team));
  const charts = [
    chart("Soldiers left", teams.map(({ left }) => left), battle, player),
    chart("Mean health", teams.map(({ health }) => health), battle, player),
    chart("Mean stamina", teams.map(({ stamina }) => stamina), battle, player),
  ];
  fill(byId("sides"), battle.teams.map((name, team) => html("b", { class: `team-${team}` }, [`${"●○"[team]} ${name}`])));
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
 * @param {string} title @param {Float64Array[]} series @param {Battle} battle @param {import("page/player.js").Player} player
 */
function chart(title, series, { updates, rate }, player) {
  const highest = Math.max(...series.map((values) => values.reduce((most, value) => Math.max(most, value || 0), 1)));
  const rise = Math.max(1, roundStep(highest / 3));
  const top = Math.ceil(highest / rise) * rise;
  const frames = Array.from({ length: POINTS + 1 }, (_, point) => Math.round((point / POINTS) * updates));
  const lines = series.map((values, team) => {
    const points = frames.filter((frame) => values[frame] >= 0).map((frame) => `${frame},${top - values[frame]}`);
    return svg("polyline", { class: `series team-${team}`, points: points.join(" ") });
  });
  const [levels, times] = [multiples(rise, top), multiples(roundStep(updates / rate / 6), updates / rate)];
  const grid = svg("path", { class: "grid", d: levels.map((level) => `M0 ${top - level}H${updates}`).join("") });
  const cursor = svg("line", { class: "cursor", y2: top });
  const plot = svg("svg", { viewBox: `0 0 ${updates} ${top}`, preserveAspectRatio: "none" }, [grid, ...lines, cursor]);
  const seek = (/** @type {PointerEvent} */ event) => player.seek(Math.round(across(event, plot) * updates));
  plot.onpointerdown = (event) => {
    event.preventDefault();
    plot.setPointerCapture(event.pointerId);
    seek(event);
  };
  plot.onpointermove = (event) => plot.hasPointerCapture(event.pointerId) && seek(event);
  const labels = [
    ...levels.map((level) => html("span", { class: "level", style: `bottom: ${(level / top) * 100}%` }, [thousands(level)])),
    ...times.map((time) => html("span", { class: "time", style: `left: ${((time * rate) / updates) * 100}%` }, [`${thousands(time)} s`])),
  ];
  const figures = TEAMS.map((team) => html("b", { class: `team-${team}` }));
  const heading = html("div", { class: "titled" }, [html("h2", {}, [title]), html("p", {}, figures)]);
  byId("charts").append(html("div", {}, [heading, html("div", { class: "plot" }, [plot, ...labels])]));
  return (/** @type {number} */ frame) => {
    set(cursor, { x1: frame, x2: frame });
    figures.forEach((figure, team) => {
      const value = series[team][frame];
      figure.textContent = `${"●○"[team]} ${value >= 0 ? thousands(Number(value.toFixed(1))) : "–"}`;
    });
  };
}

/** The least 1, 2 or 5 times a power of ten that is no less. @param {number} least */
function roundStep(least) {
  const power = 10 ** Math.floor(Math.log10(least));
  return power * ([1, 2, 5].find((factor) => factor * power >= least) ?? 10);
}

/** From 0 on. @param {number} step @param {number} most */
const multiples = (step, most) => Array.from({ length: Math.floor(most / step) + 1 }, (_, index) => index * step);
