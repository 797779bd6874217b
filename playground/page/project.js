// A project as links and the browser's storage hold it. `docs/formats.md` describes that.

import { Refusal } from "./engine.js";

const VERSION = 1;
export const MOST_FILES = 100;
/** The language's own limits. */
export const [MOST_FILE_BYTES, MOST_BYTES] = [4 << 20, 8 << 20];

/** @param {Project} project */
export const encode = ({ main, files }) => JSON.stringify({ version: VERSION, main, files });

/** It trusts nothing of the text. @param {string} json @returns {Project} */
export function decode(json) {
  const { version, main, files } = JSON.parse(json);
  if (version > VERSION) throw new Refusal("it is from a later release of the playground");
  if (version !== VERSION || !Array.isArray(files)) throw new TypeError();
  if (files.length > MOST_FILES) throw new Refusal(`it has more than ${MOST_FILES} files`);
  const names = new Set(files.map(({ name }) => name));
  if (names.size < files.length || !names.has(main) || !files.every(({ name }) => isFileName(name))) throw new TypeError();
  return asTheEditorHoldsIt({ main, files });
}

/** @param {unknown} name */
export const isFileName = (name) => typeof name === "string" && name.length <= 255 && /^((?!\.\.?\/)[^/\\\p{Cc}]+\/)*[^/\\\p{Cc}]+\.bt$/iu.test(name);

/** So that places in the text are the same for the editor and the library. @param {Project} project @returns {Project} */
export const asTheEditorHoldsIt = ({ main, files }) => ({
  main,
  files: files.map(({ name, text }) => ({ name, text: text.replace(/^\ufeff+/, "").replace(/\r\n?/g, "\n") })),
});
