// Why a rule table gave its result.

import { degree, heldDegree, samples } from "page/curves.js";
import { button, byId, fill, html, hue, svg } from "page/dom.js";

/** A tick can go through a long list, with a call for each element. */
const CALLS_SHOWN = 20;

/** @param {Program} program @param {Inference[]} inferences @param {(place: Place) => void} mark */
export function showTables(program, inferences, mark) {
  const calls = inferences.slice(0, CALLS_SHOWN).map((inference) => explain(program, inference, mark));
  if (inferences.length > CALLS_SHOWN) {
    calls.push(html("p", { class: "dim" }, [`These are the first ${CALLS_SHOWN} of ${inferences.length} calls.`]));
  }
  const hadFocus = byId("tables").contains(document.activeElement);
  byId("tables-panel").hidden = program.tables.length === 0;
  fill(byId("tables"), calls.length > 0 ? calls : [html("p", { class: "dim" }, ["No table was asked in this tick."])]);
  if (hadFocus) byId("tables").focus({ preventScroll: true });
}

/** @param {Program} program @param {Inference} inference @param {(place: Place) => void} mark */
function explain(program, inference, mark) {
  const { name, parameters, rules } = program.tables[inference.table];
  const fired = inference.fired.toSorted((a, b) => b[1] - a[1]).map(([rule, strength, outcome]) => {
    const [place, condition] = rules[rule];
    const parts = [
      html("span", {}, [condition]),
      html("span", { title: outcome }, [`→ ${short(outcome)}`]),
      html("span", { title: strength }, [brief(strength)]),
    ];
    const look = { class: outcome === inference.result ? "rule agrees" : "rule", style: `--strength: ${strength * 100}%` };
    return button(look, parts, () => mark(place));
  });
  return html("div", { class: "call" }, [
    html("h3", {}, [`${name} → `, html("b", { title: inference.result }, [short(inference.result)])]),
    html("p", { class: "reason dim" }, [inference.reason]),
    html("div", { class: "inputs" }, parameters.map((parameter, index) => input(parameter, inference.arguments[index]))),
    ...fired,
  ]);
}

/** An argument on its scale's curves. @param {Parameter} parameter @param {string} argument */
function input({ name, range, terms }, argument) {
  const heading = html("p", {}, [html("span", {}, [name]), html("b", { title: argument }, [short(argument)])]);
  if (range === null) return html("div", { class: "input" }, [heading]);
  const [low, high] = range;
  const given = Number(argument.replace("inf", "Infinity"));
  const value = Math.min(Math.max(given, low), high);
  const isNumber = !Number.isNaN(value);
  const toX = (/** @type {number} */ x) => (((x - low) / (high - low)) * 100).toFixed(2);
  // Every other color, so that neighbours differ most.
  const color = (/** @type {number} */ index) => hue(index * 2 + ((index >> 2) % 2));
  const all = terms.map(([term, curve], index) => ({ term, curve, style: color(index), held: heldDegree(curve, value) }));
  const holding = all.filter(({ held }) => held > 0);
  const curves = all.map(({ term, curve, style, held }) => {
    const points = samples(curve, range).map((x) => `${toX(x)} ${(1 - degree(curve, x)).toFixed(3)}`);
    const d = `M0 1L${points.join(" ")} 100 1`;
    return svg("path", { d, style, class: held > 0 ? "holds" : "" }, [svg("title", {}, [term])]);
  });
  const at = { x1: toX(value), x2: toX(value) };
  const dots = holding.map(({ style, held }) => svg("line", { ...at, y1: 1 - held, y2: 1 - held, class: "dot", style }));
  const cursor = isNumber ? [svg("line", { ...at, y2: 1, class: "cursor" })] : [];
  const keys = holding.map(({ term, style, held }) => html("span", { style }, [html("i"), html("span", {}, [`${term} ${brief(held)}`])]));
  return html("div", { class: "input" }, [
    heading,
    svg("svg", { viewBox: "0 0 100 1", preserveAspectRatio: "none" }, [...curves, ...cursor, ...dots]),
    html("p", { class: "range" }, range.map((end) => html("span", {}, [String(end)]))),
    ...(isNumber && value !== given ? [html("div", { class: "clamped" }, [`${given < low ? "below" : "above"} the scale, so taken as ${value}`])] : []),
    html("div", { class: "legend" }, isNumber ? keys : ["no rule that asks about it fires"]),
  ]);
}

/** A long fraction to three decimals, or to as many as it takes not to look like a round number. Any other value as it is. @param {string} value */
function short(value) {
  if (!/^-?\d+\.\d{5,}$/.test(value)) return value;
  for (let decimals = 3; decimals < 12; decimals++) {
    const rounded = Number(Number(value).toFixed(decimals));
    if (rounded !== Number(rounded.toFixed(1))) return String(rounded);
  }
  return value;
}

/** A degree above 0, never rounded to a 0 or 1 that it is not. @param {number} held */
function brief(held) {
  if (held < 0.001) return "<0.001";
  return held > 0.999 && held < 1 ? ">0.999" : String(Number(held.toFixed(3)));
}
