// The source files, cut into spans so that any node or rule can be lit.

import { byId, fill, html, reveal } from "page/dom.js";

export class Source {
  /** By file. Those with no node and no rule are left out. @type {Map<number, SourceFile>} */
  #files = new Map();
  /** @type {HTMLElement[]} */
  #lit = [];

  /** @param {Program} program */
  constructor({ sources, colors, nodes, tables }) {
    const places = [...nodes.map(({ head }) => head), ...tables.flatMap(({ rules }) => rules)];
    for (const [file, its] of Map.groupBy(places, ([file]) => file)) {
      this.#files.set(file, new SourceFile(sources[file][1], its, colors[file]));
    }
    fill(byId("source"), [...this.#files].flatMap(([file, { element }]) => [html("h3", {}, [sources[file][0]]), element]));
  }

  /** Where places overlap, the smaller wins, and then the later. @param {{place: Place, status: string}[]} lights */
  light(lights) {
    for (const span of this.#lit) delete span.dataset.status;
    const size = (/** @type {{place: Place}} */ { place }) => place[2] - place[1];
    this.#lit = lights.toSorted((a, b) => size(b) - size(a)).flatMap(({ place, status }) => {
      const spans = this.fileOf(place).spansIn(place);
      for (const span of spans) span.dataset.status = status;
      return spans;
    });
  }

  /** @param {Place} place */
  reveal(place) {
    const [span] = this.fileOf(place).spansIn(place);
    if (span) reveal(byId("source"), span);
  }

  /** @param {Place} place Of a node or a rule. */
  fileOf([file]) {
    return /** @type {SourceFile} */ (this.#files.get(file));
  }
}

class SourceFile {
  element = html("div", { class: "file" });
  /** @type {HTMLElement[]} */
  #spans = [];
  /** For each cut in the text, the index of the span that begins there. @type {Map<number, number>} */
  #spanAt = new Map();

  /** @param {string} text @param {Place[]} places @param {Program["colors"][number]} colors */
  constructor(text, places, colors) {
    this.text = text;
    this.indexes = indexesOfBytes(text);
    const cuts = new Set([0, text.length, ...places.flatMap((place) => this.rangeOf(place))]);
    /** The class that the text has from each of these cuts on. @type {Map<number, string>} */
    const classes = new Map();
    for (const [first, last, kind] of colors) {
      const [start, end] = [this.indexes[first], this.indexes[last]];
      classes.set(start, kind).set(end, "");
      cuts.add(start).add(end);
    }
    for (const { index } of text.matchAll(/\n/g)) cuts.add(index + 1);

    let [line, kind] = [this.element, ""];
    [...cuts].sort((a, b) => a - b).forEach((cut, index, sorted) => {
      this.#spanAt.set(cut, index);
      if (cut === text.length) return;
      if (cut === 0 || text[cut - 1] === "\n") line = this.element.appendChild(html("div", { class: "line" }));
      kind = classes.get(cut) ?? kind;
      const piece = text.slice(cut, sorted[index + 1]).replace(/\r?\n$/, "");
      this.#spans.push(line.appendChild(html("span", { class: kind }, [piece])));
    });
  }

  /** In the string's own units. @param {Place} place */
  rangeOf([, start, end]) {
    return [this.indexes[start], this.indexes[end]];
  }

  /** @param {Place} place */
  spansIn(place) {
    return this.#spans.slice(...this.rangeOf(place).map((cut) => this.#spanAt.get(cut)));
  }
}

/** For each UTF-8 byte that begins a character, and for the end, its index in the string. @param {string} text */
function indexesOfBytes(text) {
  const bytes = new TextEncoder().encode(text);
  const indexes = new Uint32Array(bytes.length + 1);
  bytes.forEach((byte, at) => {
    const units = byte >= 0xf0 ? 2 : byte >> 6 === 0b10 ? 0 : 1;
    indexes[at + 1] = indexes[at] + units;
  });
  return indexes;
}
