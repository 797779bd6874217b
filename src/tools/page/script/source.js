// The source files, cut into spans so that any node or rule can be lit.

import { byId, fill, html, printable, reveal } from "page/dom.js";

export class Source {
  /** @type {SourceFile[]} */
  #files;
  /** @type {HTMLElement[]} */
  #lit = [];
  /** The lines that have each class. @type {Map<string, HTMLElement[]>} */
  #classed = new Map();

  /** @param {Program} program */
  constructor({ files, nodes, tables }) {
    const places = [...nodes.map(({ head }) => head), ...tables.flatMap(({ rules }) => rules.map(([place]) => place))];
    const byFile = Map.groupBy(places, ([file]) => file);
    this.#files = files.map((file, index) => new SourceFile(file, byFile.get(index) ?? []));
    fill(byId("source"), this.#files.flatMap(({ element }, index) => [html("h3", {}, [files[index].name]), element]));
  }

  /** Where places overlap, the smaller wins, and then the later. @param {{place: Place, status: string}[]} lights */
  light(lights) {
    for (const span of this.#lit) delete span.dataset.status;
    const size = (/** @type {{place: Place}} */ { place }) => place[2] - place[1];
    this.#lit = lights.toSorted((a, b) => size(b) - size(a)).flatMap(({ place, status }) => {
      const spans = this.#files[place[0]].spansIn(place);
      for (const span of spans) span.dataset.status = status;
      return spans;
    });
  }

  /** Marks the lines of what the reader has chosen, and scrolls to them. @param {Place | undefined} place */
  mark(place) {
    this.#giveClass("marked", place);
    if (place) this.reveal(place);
  }

  /** Points at the step of a test. @param {Place | undefined} place */
  point(place) {
    this.#giveClass("step", place);
  }

  /** @param {Place} place */
  reveal(place) {
    const [line] = this.#files[place[0]].linesOf(place);
    if (line) reveal(byId("source"), line);
  }

  /** @param {string} name @param {Place | undefined} place */
  #giveClass(name, place) {
    const lines = place ? this.#files[place[0]].linesOf(place) : [];
    for (const line of this.#classed.get(name) ?? []) line.classList.remove(name);
    for (const line of lines) line.classList.add(name);
    this.#classed.set(name, lines);
  }
}

class SourceFile {
  element = html("div", { class: "file" });
  /** @type {HTMLElement[]} */
  #spans = [];
  /** For each cut in the text, the index of the span that begins there. @type {Map<number, number>} */
  #spanAt = new Map();
  /** @type {{start: number, line: HTMLElement}[]} */
  #lines = [];

  /** @param {SourceText} file @param {Place[]} places */
  constructor({ text, colors }, places) {
    this.indexes = indexesOfBytes(text);
    const starts = new Set([0, ...[...text.matchAll(/\r\n?|\n/g)].map((end) => end.index + end[0].length)]);
    const cuts = new Set([...starts, text.length, ...places.flatMap((place) => this.#rangeOf(place))]);
    /** The class that the text has from each of these cuts on. @type {Map<number, string>} */
    const classes = new Map();
    for (const [first, last, kind] of colors) {
      const [start, end] = [this.indexes[first], this.indexes[last]];
      classes.set(start, kind).set(end, "");
      cuts.add(start).add(end);
    }

    let [line, kind] = [this.element, ""];
    [...cuts].sort((a, b) => a - b).forEach((cut, index, sorted) => {
      this.#spanAt.set(cut, index);
      if (cut === text.length) return;
      if (starts.has(cut)) {
        line = this.element.appendChild(html("div", { class: "line" }));
        this.#lines.push({ start: cut, line });
      }
      kind = classes.get(cut) ?? kind;
      const piece = text.slice(cut, sorted[index + 1]).replace(/[\r\n]+$/, "");
      // Comments and strings are prose, whose words keep their own order.
      const isProse = kind === "comment" || kind === "string";
      const span = line.appendChild(html("span", { class: kind }, isProse ? [] : [piece]));
      if (isProse) span.textContent = printable(piece);
      this.#spans.push(span);
    });
  }

  /** @param {Place} place Of a node or a rule. */
  spansIn(place) {
    return this.#spans.slice(...this.#rangeOf(place).map((cut) => this.#spanAt.get(cut)));
  }

  /** @param {Place} place */
  linesOf(place) {
    const [start, end] = this.#rangeOf(place);
    const [first, last] = [start, Math.max(start, end - 1)].map((at) => this.#lines.findLastIndex((line) => line.start <= at));
    return this.#lines.slice(first, last + 1).map(({ line }) => line);
  }

  /** In the string's own units. @param {Place} place */
  #rangeOf([, start, end]) {
    return [this.indexes[start], this.indexes[end]];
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
