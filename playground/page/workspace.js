// The program that is open. Opening another never costs it: that one is kept beside it.

import { EXAMPLES } from "./examples.js";
import { encode } from "./project.js";
import * as shelf from "./shelf.js";

/** @typedef {"open" | "change" | "show" | "shelve" | "unsaved" | "saved"} Happening */

const events = new EventTarget();

/** An example's id is its title, until it is edited. */
export let id = "";
/** It is replaced, never changed. @type {Project} */
export let project = { files: [], main: "" };
/** The name of the file in the editor. */
export let shown = "";
let isSaved = true;

/** @param {Happening} happening @param {() => void} listener */
export const on = (happening, listener) => events.addEventListener(happening, listener);
const tell = (/** @type {Happening} */ happening) => events.dispatchEvent(new Event(happening));

/** @param {string} name */
export const textOf = (name) => project.files.find((file) => file.name === name)?.text;

/** If there is none of that id, it opens the newest, or else the first example. @param {string} [wanted] */
export function open(wanted = shelf.lastOpen() ?? "") {
  for (const candidate of [wanted, ...shelf.ids().reverse(), ...EXAMPLES.keys()]) {
    const found = EXAMPLES.get(candidate)?.project ?? shelf.read(candidate);
    if (!found) continue;
    [id, project, shown, isSaved] = [candidate, found, found.main, true];
    shelf.noteOpen(id);
    for (const happening of /** @type {const} */ (["open", "show", "shelve"])) tell(happening);
    return;
  }
}

/** As a program of its own, unless the same is there already. @param {Project} added */
export function add(added) {
  const text = encode(added);
  const twin = shelf.ids().find((other) => encode(shelf.read(other) ?? { files: [], main: "" }) === text);
  const own = twin ?? shelf.newId();
  const isKept = shelf.write(own, added);
  open(own);
  noteSaved(isKept);
}

/** @param {Project} changed @param {string} [name] The file to show. */
export function change(changed, name = shown) {
  const [isNew, hasOtherMain] = [EXAMPLES.has(id), changed.main !== project.main];
  if (isNew) shelf.noteOpen((id = shelf.newId()));
  noteSaved(shelf.write(id, changed));
  take(changed, name);
  if (isNew || hasOtherMain) tell("shelve");
}

/** @param {string} name @param {string} text */
export const edit = (name, text) => change({ ...project, files: project.files.map((file) => (file.name === name ? { name, text } : file)) });

/** @param {string} name */
export function show(name) {
  shown = name;
  tell("show");
}

export function discard() {
  shelf.remove(id);
  open("");
}

/** @param {Project} changed @param {string} name */
function take(changed, name) {
  project = changed;
  show(textOf(name) === undefined ? project.main : name);
  tell("change");
}

/** @param {boolean} isKept */
function noteSaved(isKept) {
  if (isSaved !== isKept) tell(isKept ? "saved" : "unsaved");
  isSaved = isKept;
}

shelf.onChange((changed) => {
  const other = shelf.read(changed);
  if (changed === id && other) take(other, shown);
  else if (changed === id) open("");
  tell("shelve");
});
