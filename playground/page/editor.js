// The editor, and the problems below it.

import { acceptCompletion, closeBrackets, closeBracketsKeymap, completionKeymap } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { bracketMatching, indentOnInput } from "@codemirror/language";
import { lintGutter, nextDiagnostic, previousDiagnostic, setDiagnostics } from "@codemirror/lint";
import { searchKeymap } from "@codemirror/search";
import { EditorState } from "@codemirror/state";
import { EditorView, highlightSpecialChars, keymap, lineNumbers } from "@codemirror/view";
import { byId, fill, html, say } from "page/dom.js";
import { Engine, track } from "./engine.js";
import { language, setColors } from "./language.js";
import { complain, count, describe, linkPlaces, listProblems, refusal } from "./messages.js";
import * as workspace from "./workspace.js";

const engine = new Engine();
const view = new EditorView({ parent: byId("editor") });
/** Of the files that are not in view, each with its own undo. @type {Map<string, EditorState>} */
const states = new Map();
/** @type {string | undefined} */
let inView;
let isChecking = false;
/** The files that the last check read or looked for. @type {string[]} */
export let sought = [];

const asMain = () => ({ ...workspace.project, main: workspace.shown });

const extensions = [
  lineNumbers(),
  lintGutter(),
  highlightSpecialChars({ addSpecialChars: /[\u202a-\u202e\u2066-\u2069]/g }),
  history(),
  indentOnInput(),
  bracketMatching(),
  closeBrackets(),
  language(engine, asMain),
  keymap.of([
    { key: "Tab", run: acceptCompletion },
    { key: "F8", run: nextDiagnostic, shift: previousDiagnostic },
    ...completionKeymap.filter(({ key }) => key !== "Enter"),
    ...closeBracketsKeymap,
    // That one steps the sandbox.
    ...defaultKeymap.filter(({ key }) => key !== "Mod-Enter"),
    ...searchKeymap,
    ...historyKeymap,
  ]),
  EditorView.contentAttributes.of({ "aria-label": "The program", tabindex: "0" }),
  EditorView.clipboardInputFilter.of((text) => text.replace(/^\ufeff+/, "")),
  EditorView.updateListener.of(({ docChanged, state }) => {
    const text = docChanged ? state.doc.toString() : undefined;
    if (text !== undefined && text !== workspace.textOf(workspace.shown)) workspace.edit(workspace.shown, text);
  }),
];

function showFile() {
  const [name, text] = [workspace.shown, workspace.textOf(workspace.shown) ?? ""];
  const isRenamed = inView !== undefined && workspace.textOf(inView) === undefined && view.state.doc.toString() === text;
  if (isRenamed) inView = name;
  if (inView !== name) {
    if (inView !== undefined) states.set(inView, view.state);
    view.setState(states.get(name) ?? EditorState.create({ doc: text, extensions }));
    inView = name;
  }
  replaceText(text);
  if (!isChecking) track(check());
}

/** Only the stretch that differs is replaced, so the cursor mostly stays. @param {string} text */
function replaceText(text) {
  const old = view.state.doc.toString();
  if (old === text) return;
  let [from, to] = [0, old.length];
  while (from < to && old[from] === text[from]) from++;
  const growth = text.length - old.length;
  while (to > from && to + growth > from && old[to - 1] === text[to + growth - 1]) to--;
  view.dispatch({ changes: { from, to, insert: text.slice(from, to + growth) } });
}

/** One at a time. What is typed meanwhile is checked next. */
async function check() {
  isChecking = true;
  try {
    for (;;) {
      const { project, shown } = workspace;
      const findings = await engine.ask("check", { project: asMain() });
      if (project === workspace.project && shown === workspace.shown) return present(findings);
    }
  } catch (error) {
    say("verdict", "Not checked");
    fill(byId("problems"), [html("li", {}, refusal(error))]);
  } finally {
    isChecking = false;
  }
}

/** @param {Findings} findings */
function present(findings) {
  const { problems, omitted, colors } = findings;
  const own = problems.filter(({ file }) => file === workspace.shown);
  const marks = own.map((problem) => ({ ...problem, renderMessage: () => html("div", {}, describe(problem)) }));
  view.dispatch(setDiagnostics(view.state, marks), { effects: setColors.of(colors) });
  const counts = ["error", "warning"].map((severity) => count(problems.filter((it) => it.severity === severity).length, severity));
  const found = [...counts.filter((words) => !words.startsWith("0")), ...(omitted > 0 ? [`${omitted} more`] : [])];
  say("verdict", found.join(", ") || "No problems");
  fill(byId("problems"), listProblems(problems, true));
  ({ sought } = findings);
}

/** @param {Pick<Span, "file" | "from" | "to">} place */
function reveal({ file, from, to }) {
  if (file !== workspace.shown) workspace.show(file);
  const [anchor, head] = [to, from].map((offset) => Math.min(offset, view.state.doc.length));
  view.dispatch({ selection: { anchor, head }, effects: EditorView.scrollIntoView(head, { y: "center" }) });
}

/** Adds it to the end of the main file, and shows it. @param {string} addition */
export function appendTest(addition) {
  const file = workspace.project.main;
  const text = workspace.textOf(file) ?? "";
  workspace.edit(file, text + addition);
  const from = text.length + addition.indexOf("test");
  reveal({ file, from, to: from });
}

/** @param {Span} place */
function visit(place) {
  if (byId("widen").ariaPressed === "true") byId("widen").click();
  reveal(place);
  view.focus();
}

async function format() {
  const { project, shown } = workspace;
  const text = await engine.ask("format", { project: asMain() });
  if (project === workspace.project && shown === workspace.shown) replaceText(text);
}

linkPlaces({
  has: (file) => workspace.textOf(file) !== undefined,
  visit,
  fix(place, insert) {
    // The places are those of the text that was last checked.
    if (isChecking) return;
    visit(place);
    view.dispatch(view.state.replaceSelection(insert));
  },
});
byId("format").onclick = () => format().catch(complain);
addEventListener("keydown", (event) => {
  if (event.code !== "KeyF" || !event.shiftKey || !event.altKey || event.ctrlKey) return;
  event.preventDefault();
  byId("format").click();
});
workspace.on("open", () => {
  states.clear();
  inView = undefined;
});
workspace.on("show", showFile);
