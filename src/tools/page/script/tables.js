// Why a rule table gave its result.

import { degree, heldDegree, samples } from "page/curves.js";
import { html, hue, svg } from "page/dom.js";

/** @param {Program} program @param {Inference} inference @param {import("page/source.js").Source} source */
export function explain(program, inference, source) {
  const { name, parameters, rules } = program.tables[inference.table];
  const fired = inference.fired.toSorted((a, b) => b[1] - a[1]).map(([rule, strength, outcome]) => {
    const file = source.fileOf(rules[rule]);
    const kind = outcome === inference.result ? "rule agrees" : "rule";
    const row = html("div", { class: kind, style: `--strength: ${strength * 100}%` }, [
      html("span", {}, [conditionOf(file.text, file.rangeOf(rules[rule]))]),
      html("span", { title: outcome }, [`→ ${short(outcome)}`]),
      html("span", { title: strength }, [brief(strength)]),
    ]);
    row.onclick = () => source.reveal(rules[rule]);
    return row;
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
  const keys = holding.map(({ term, style, held }) => html("span", { style }, [html("i"), `${term} ${brief(held)}`]));
  return html("div", { class: "input" }, [
    heading,
    svg("svg", { viewBox: "0 0 100 1", preserveAspectRatio: "none" }, [...curves, ...cursor, ...dots]),
    html("p", { class: "range" }, range.map((end) => html("span", {}, [String(end)]))),
    html("div", { class: "legend" }, isNumber ? keys : ["no rule that asks about it fires"]),
  ]);
}

/** A rule's text. A row's cells are named by the header above them. @param {string} text @param {number[]} range */
function conditionOf(text, [start, end]) {
  const lineStart = (/** @type {number} */ at) => (at > 0 ? text.lastIndexOf("\n", at - 1) + 1 : 0);
  const lineAt = (/** @type {number} */ at) => text.slice(at).split("\n", 1)[0].trim();
  const row = lineAt(lineStart(start));
  if (!row.startsWith("|")) return text.slice(start, end);
  const cellsOf = (/** @type {string} */ line) => line.split("|").slice(1, -1).map((cell) => cell.trim());
  for (let at = lineStart(start); at > 0; ) {
    at = lineStart(at - 1);
    const header = cellsOf(lineAt(at));
    if (!lineAt(at).startsWith("|") || !header.includes("then")) continue;
    const cells = cellsOf(row).slice(0, header.length).map((cell, column) => [header[column], cell]);
    const named = cells.filter(([column, cell]) => column !== "then" && cell !== "-" && cell !== "");
    return named.map((pair) => pair.join(" ")).join(" · ") || "always";
  }
  return row;
}

/** A long fraction to three decimals, or three digits if that leaves 0. Any other value as it is. @param {string} value */
function short(value) {
  if (!/^-?\d+\.\d{5,}$/.test(value)) return value;
  return String(Number(Number(value).toFixed(3)) || Number(Number(value).toPrecision(3)));
}

/** A degree above 0, never rounded to a 0 or 1 that it is not. @param {number} held */
function brief(held) {
  if (held < 0.001) return "<0.001";
  return held > 0.999 && held < 1 ? ">0.999" : String(Number(held.toFixed(3)));
}
