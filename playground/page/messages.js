// What the page tells and asks the user.

import { byId, fill, html, say, thousands } from "page/dom.js";
import { sentence, withCode } from "page/words.js";
import { Refusal, SUPERSEDED } from "./engine.js";

/** @typedef {{visit(place: Span): void, fix(place: Span, text: string): void, has(file: string): boolean}} Ways */

/** @type {Ways | undefined} */
let ways;

/** Lets places in messages lead into the editor. @param {Ways} given */
export const linkPlaces = (given) => (ways = given);

/** @param {(Node | string)[]} children @param {() => unknown} onclick @param {Record<string, string>} [attributes] */
export const button = (children, onclick, attributes = {}) => Object.assign(html("button", { type: "button", ...attributes }, children), { onclick });

/** @param {Span} place */
export function link(place) {
  // What is typed into the sandbox's own field is no file to the user.
  if (place.file === "<sandbox>") return html("span", { class: "place" }, ["Run"]);
  const text = `${place.file}:${place.line}`;
  return ways?.has(place.file) ? button([text], () => ways?.visit(place), { class: "place" }) : html("span", { class: "place" }, [text]);
}

/** All but its place. @param {Problem} problem */
export const describe = ({ message, label, help, related, code }) => [
  ...withCode(label ? `${message} (${label})` : message),
  html("span", { class: "dim" }, [` [${code}]`]),
  ...related.map(([place, words]) => html("p", { class: "help" }, [link(place), " ", ...withCode(words)])),
  ...(help ? [html("p", { class: help.includes("\n") ? "help lines" : "help" }, withCode(help))] : []),
];

/** @param {Problem[]} problems @param {boolean} [offersFixes] Only of the text as it stands. */
export const listProblems = (problems, offersFixes) =>
  problems.map((problem) => {
    const fixes = problem.fixes.filter(([place]) => offersFixes && ways?.has(place.file));
    const buttons = fixes.map(([place, title, text]) => button(withCode(title), () => ways?.fix(place, text), { class: "fix" }));
    return html("li", { class: problem.severity }, [link(problem), html("b", {}, [` ${problem.severity}: `]), ...describe(problem), ...buttons]);
  });

/** @param {string} words @param {Problem[]} [problems] @param {string} [tone] */
export const message = (words, problems = [], tone = "plain") => [
  ...(words ? [html("p", { class: tone }, sentence(words))] : []),
  ...(problems.length > 0 ? [html("ul", { class: "problems" }, listProblems(problems))] : []),
];

/** Anything but a refusal is a fault of the page, and is thrown again. @param {unknown} error */
export function refusal(error) {
  if (!(error instanceof Refusal)) throw error;
  return error === SUPERSEDED ? [] : message(error.message, error.problems, "bad");
}

/** It stays above the page until it is dismissed, or there is another. @param {(Node | string)[]} contents */
export function notify(contents) {
  if (contents.length === 0 && byId("notice").contains(document.activeElement)) byId("programs").focus();
  byId("notice").hidden = contents.length === 0;
  fill(byId("notice-text"), contents);
}

/** @param {unknown} error */
export const complain = (error) => notify(refusal(error));

/**
 * The dialog stays open for as long as `use` refuses the reply. With no `value` it only asks whether to go on.
 * @param {string} title @param {string} verb @param {string | undefined} value @param {(reply: string) => unknown} use
 */
export function askFor(title, verb, value, use) {
  const [dialog, reply] = [/** @type {HTMLDialogElement} */ (byId("question")), /** @type {HTMLInputElement} */ (byId("reply"))];
  let isAtWork = false;
  say("question-title", title);
  say("confirm", verb);
  fill(byId("objection"), []);
  byId("cancel").onclick = () => dialog.close();
  byId("question-form").onsubmit = async (event) => {
    event.preventDefault();
    if (isAtWork) return;
    try {
      isAtWork = true;
      await use(reply.value.trim());
      dialog.close();
    } catch (error) {
      if (dialog.open) fill(byId("objection"), refusal(error));
      else complain(error);
    } finally {
      isAtWork = false;
    }
  };
  reply.value = value ?? "";
  reply.hidden = reply.disabled = value === undefined;
  dialog.showModal();
  if (reply.hidden) byId("cancel").focus();
  else reply.select();
}

/** @param {string} name @param {string} text */
export function download(name, text) {
  const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  html("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** "1 error", "2 errors" @param {number} number @param {string} noun */
export const count = (number, noun) => `${thousands(number)} ${noun}${number === 1 ? "" : "s"}`;

byId("dismiss").onclick = () => notify([]);
