// The ways in and out: the list of programs, links, and files that are dropped or picked.

import { byId, fill, html } from "page/dom.js";
import { sought } from "./editor.js";
import { Engine, Refusal, track } from "./engine.js";
import { EXAMPLES } from "./examples.js";
import { base64, linkTo, readLink } from "./link.js";
import { complain, count, message, notify } from "./messages.js";
import { MOST_BYTES, MOST_FILES, MOST_FILE_BYTES, asTheEditorHoldsIt, isFileName } from "./project.js";
import * as shelf from "./shelf.js";
import * as workspace from "./workspace.js";

const engine = new Engine();
const [programs, picker] = [/** @type {HTMLSelectElement} */ (byId("programs")), /** @type {HTMLInputElement} */ (byId("picker"))];

function listPrograms() {
  /** @type {Map<string, number>} */
  const namesakes = new Map();
  const own = shelf.ids().flatMap((id) => {
    const main = shelf.read(id)?.main;
    if (main === undefined) return [];
    const rank = (namesakes.get(main) ?? 0) + 1;
    namesakes.set(main, rank);
    return [html("option", { value: id }, [rank > 1 ? `${main} (${rank})` : main])];
  });
  const examples = html("optgroup", { label: "Examples" }, [...EXAMPLES.keys()].map((title) => html("option", {}, [title])));
  fill(programs, own.length > 0 ? [html("optgroup", { label: "Your programs" }, own.reverse()), examples] : [examples]);
  programs.value = workspace.id;
}

/** The link leaves the address, or a reload would bring back the text without its edits. */
export async function followLink() {
  const { hash, href } = location;
  if (hash.length <= 1) return;
  history.replaceState(null, "", href.split("#")[0]);
  notify([]);
  await track(readLink(hash).then(workspace.add, complain));
}

async function share() {
  const link = await linkTo(workspace.project);
  const field = Object.assign(/** @type {HTMLInputElement} */ (html("input", { id: "link", readonly: "", "aria-label": "The link" })), { value: link });
  const isCopied = await navigator.clipboard?.writeText(link).then(() => true, () => false);
  const reach = location.protocol === "file:" ? ". It works only on this computer, since the playground was opened from its disk" : "";
  notify([...message(`${isCopied ? "copied the link" : "copy this link"}, which holds the whole program${reach}`), field]);
  if (!isCopied) field.select();
}

/** @param {File[]} dropped */
async function openFiles(dropped) {
  const large = dropped.find(({ size }) => size > MOST_FILE_BYTES);
  if (large) throw new Refusal(`cannot open \`${large.name}\`: it is larger than ${MOST_FILE_BYTES >> 20} MiB`);
  if (dropped.length > MOST_FILES - 2 || dropped.reduce((sum, { size }) => sum + size, 0) > MOST_BYTES) {
    throw new Refusal(`cannot open so much at once: at most ${MOST_FILES - 2} files, of ${MOST_BYTES >> 20} MiB together`);
  }
  const twin = [...Map.groupBy(dropped, ({ name }) => name)].find(([, alike]) => alike.length > 1);
  if (twin) throw new Refusal(`cannot open two files named \`${twin[0]}\``);
  const read = (/** @type {File} */ file) =>
    base64(file).then((bytes) => ({ name: file.name, bytes }), () => Promise.reject(new Refusal(`cannot read \`${file.name}\`; if it is a folder, drop its files`)));
  const { project, problems, is_import } = await engine.askInstead("drop", { files: await Promise.all(dropped.map(read)) });
  const opened = asTheEditorHoldsIt(project);
  const misnamed = opened.files.find(({ name }) => !isFileName(name));
  if (misnamed) throw new Refusal(`\`${misnamed.name}\` cannot be a file's name here; rename it`);
  notify(is_import ? message(`imported as \`${project.main}\`${problems.length > 0 ? `, with ${count(problems.length, "warning")}` : ""}`, problems) : []);
  const mended = withMissingImports(opened.files);
  if (mended) workspace.change(mended);
  else workspace.add(opened);
}

/** The open program with these files, if it lacks one of them and has none of their names. @param {Project["files"]} dropped */
function withMissingImports(dropped) {
  const missing = sought.filter((path) => isFileName(path) && workspace.textOf(path) === undefined);
  // A dropped file has no folder, so they all go into the one that the import names.
  const wanted = missing.find((path) => dropped.some(({ name }) => name === path.split("/").at(-1)));
  if (wanted === undefined) return undefined;
  const files = [...workspace.project.files, ...dropped.map(({ name, text }) => ({ name: wanted.replace(/[^/]*$/, "") + name, text }))];
  const names = new Set(files.map(({ name }) => name).filter(isFileName));
  return names.size === files.length && files.length <= MOST_FILES ? { ...workspace.project, files } : undefined;
}

/** @param {FileList | null | undefined} files */
const take = (files) => files?.length && track(openFiles([...files]).catch(complain));

let dragTimer = 0;

/** For a moment the debugger's frames let a file through. They would not take it, and the browser would open it instead. */
function expectDrop() {
  document.body.classList.add("dragging");
  clearTimeout(dragTimer);
  dragTimer = window.setTimeout(() => document.body.classList.remove("dragging"), 600);
}

for (const kind of /** @type {const} */ (["dragenter", "dragover", "drop"])) {
  const listener = (/** @type {DragEvent} */ event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    // The editor would paste it.
    event.stopPropagation();
    if (kind === "drop") take(event.dataTransfer.files);
    else expectDrop();
  };
  addEventListener(kind, listener, { capture: true });
}
addEventListener("message", ({ data }) => data === "dragging" && expectDrop());
byId("open").onclick = () => picker.click();
picker.onchange = () => {
  take(picker.files);
  picker.value = "";
};
programs.onchange = () => {
  notify([]);
  workspace.open(programs.value);
};
byId("share").onclick = () => track(share().catch(complain));
addEventListener("hashchange", followLink);
workspace.on("change", () => byId("notice").querySelector("#link") && notify([]));
workspace.on("shelve", listPrograms);

const NO_ROOM = message("the browser has no room for this program, or keeps nothing for this page, so a reload would lose it; download it, or delete others", [], "bad");
workspace.on("unsaved", () => notify(NO_ROOM));
workspace.on("saved", () => NO_ROOM[0].isConnected && notify([]));
