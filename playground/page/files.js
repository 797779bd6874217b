// The open program's files, and the buttons for them.

import { byId, fill, html } from "page/dom.js";
import { Refusal } from "./engine.js";
import { EXAMPLES } from "./examples.js";
import { askFor, button, download, message, notify } from "./messages.js";
import { MOST_FILES, isFileName } from "./project.js";
import * as workspace from "./workspace.js";

let drawn = "";

function draw() {
  const { project: { files, main }, shown } = workspace;
  const key = JSON.stringify([files.map(({ name }) => name), main, shown]);
  if (key === drawn) return;
  drawn = key;
  const hadFocus = byId("files").contains(document.activeElement) || document.activeElement === byId("make-main");
  const tabs = files.map(({ name }) => {
    const mark = name === main && files.length > 1 ? [html("span", { class: "dim" }, [" (main)"])] : [];
    return button([name, ...mark], () => workspace.show(name), { "aria-pressed": String(name === shown) });
  });
  fill(byId("files"), tabs);
  byId("make-main").hidden = shown === main;
  if (hadFocus) tabs.find(({ ariaPressed }) => ariaPressed === "true")?.focus();
}

/** @param {string} typed @param {string} [own] A name that it may keep. */
function freeName(typed, own) {
  const name = /\.bt$/i.test(typed) ? typed : `${typed}.bt`;
  if (!isFileName(name)) throw new Refusal("write a name such as `door.bt` or `lib/door.bt`, of at most 255 characters");
  if (name !== own && workspace.textOf(name) !== undefined) throw new Refusal(`there is a \`${name}\` already`);
  return name;
}

byId("add-file").onclick = () =>
  askFor("The new file's name", "Add", "", (typed) => {
    const [{ project }, name] = [workspace, freeName(typed)];
    if (project.files.length >= MOST_FILES) throw new Refusal(`a program here has at most ${MOST_FILES} files`);
    workspace.change({ ...project, files: [...project.files, { name, text: "" }] }, name);
  });

byId("rename-file").onclick = () =>
  askFor("The file's name", "Rename", workspace.shown, (typed) => {
    const { project: { files, main }, shown } = workspace;
    const name = freeName(typed, shown);
    workspace.change({ files: files.map((file) => (file.name === shown ? { ...file, name } : file)), main: main === shown ? name : main }, name);
  });

byId("delete-file").onclick = () => {
  const { project, shown, id } = workspace;
  const files = project.files.filter(({ name }) => name !== shown);
  if (files.length === 0 && EXAMPLES.has(id)) return notify(message("this is an example, which stays"));
  askFor(`Delete ${shown} for good?`, "Delete", undefined, () => {
    if (project !== workspace.project) throw new Refusal("it has been changed meanwhile, in another tab");
    if (files.length === 0) workspace.discard();
    else workspace.change({ files, main: project.main === shown ? files[0].name : project.main });
  });
};

byId("make-main").onclick = () => workspace.change({ ...workspace.project, main: workspace.shown });
byId("download").onclick = () => download(workspace.shown.replace(/.*\//, ""), workspace.textOf(workspace.shown) ?? "");
workspace.on("show", draw);
