// The user's programs, in the browser's storage. Each has a key of its own, so two tabs never write over each other's.

import { decode, encode } from "./project.js";

const [PREFIX, LAST] = ["btlang.program.", "btlang.open"];

/** Those that the storage has refused. They last as long as the page. @type {Map<string, Project>} */
const unsaved = new Map();

/** A browser may refuse any use of its storage. @template T @param {() => T} use */
function attempt(use) {
  try {
    return use();
  } catch {
    return undefined;
  }
}

/** They sort by age. */
export const newId = () => `${Date.now()}-${Math.random().toString(36).slice(2)}`;

/** The oldest first. */
export function ids() {
  const stored = attempt(() => Object.keys(localStorage)) ?? [];
  return [...new Set([...stored.filter((key) => key.startsWith(PREFIX)).map((key) => key.slice(PREFIX.length)), ...unsaved.keys()])].sort();
}

/** @param {string} id */
export const read = (id) => unsaved.get(id) ?? attempt(() => decode(localStorage.getItem(PREFIX + id) ?? ""));

/** Says whether it will outlast the page. @param {string} id @param {Project} project */
export function write(id, project) {
  unsaved.set(id, project);
  attempt(() => {
    localStorage.setItem(PREFIX + id, encode(project));
    unsaved.delete(id);
  });
  return !unsaved.has(id);
}

/** @param {string} id */
export function remove(id) {
  unsaved.delete(id);
  attempt(() => localStorage.removeItem(PREFIX + id));
}

/** This tab's, or else any tab's. */
export const lastOpen = () => attempt(() => sessionStorage.getItem(LAST) ?? localStorage.getItem(LAST)) ?? undefined;

/** @param {string} id */
export const noteOpen = (id) => attempt(() => [sessionStorage, localStorage].forEach((storage) => storage.setItem(LAST, id)));

/** @param {(id: string) => void} listener Hears of what other tabs write. */
export const onChange = (listener) => addEventListener("storage", ({ key }) => key?.startsWith(PREFIX) && listener(key.slice(PREFIX.length)));

addEventListener("beforeunload", (event) => unsaved.size > 0 && event.preventDefault());
