// The sandbox's inputs, events and actions.

import { byId, fill, html, say } from "page/dom.js";
import { controlRow, sendAsTyped, shapeOf } from "./control.js";
import { button } from "./messages.js";
import { dropdown, keepRows, showValue } from "./rows.js";

const ENDINGS = [["running", "waits"], ["success", "succeeds"], ["failure", "fails"]];

/** @typedef {Action["calls"][number] & {action: string, rank: number}} Call */

/** @param {(gesture: Gesture) => Promise<boolean>} adjust For what only sets a control. @param {(gesture: Gesture) => unknown} press @returns {(panel: Panel) => void} */
export function sandboxPanel(adjust, press) {
  /** @type {import("./control.js").Setter} */
  const set = (key, values) => adjust({ set: { key, values } });

  /** @param {HTMLElement} container @returns {(controls: Control[]) => void} */
  const controlsIn = (container) => keepRows(container, shapeOf, (control) => controlRow(control, set));

  /** @param {Panel["events"][number]} event @returns {import("./rows.js").Row<Panel["events"][number]>} */
  function eventRow({ name }) {
    const values = html("span", { class: "values" });
    const [show, send] = [controlsIn(values), button([name], () => press({ send: { event: name } }), { class: "event", "aria-label": `Send ${name}` })];
    return { element: html("div", { class: "row" }, [send, values]), update: (event) => show(event.values) };
  }

  /** @param {Action} action @returns {import("./rows.js").Row<Action>} */
  function actionRow({ name }) {
    const ending = Object.assign(dropdown(ENDINGS), { ariaLabel: `What ${name} does` });
    const seconds = /** @type {HTMLInputElement} */ (html("input", { type: "number", min: "0", step: "any", class: "short", "aria-label": `Seconds until ${name} ends` }));
    const [after, outputs] = [html("span", {}, ["after ", seconds, " s"]), html("div", { class: "part" })];
    const [show, send] = [controlsIn(outputs), () => adjust({ rule: { action: name, ending: /** @type {Answer} */ (ending.value), seconds: seconds.value } })];
    ending.onchange = send;
    sendAsTyped(seconds, send);
    const update = (/** @type {Action} */ action) => {
      ending.value = action.ending;
      after.hidden = action.ending === "running";
      showValue(seconds, action.seconds);
      show(action.outputs);
    };
    return { element: html("div", {}, [html("div", { class: "row" }, [html("code", {}, [name]), ending, after]), outputs]), update };
  }

  /** @param {Call} call @returns {import("./rows.js").Row<Call>} */
  function callRow({ action, rank }) {
    const [text, age] = [html("code"), html("span", { class: "dim" })];
    const buttons = /** @type {const} */ ([["success", "Succeed"], ["failure", "Fail"]]).map(([answer, verb]) =>
      button([verb], () => press({ answer: { action, rank, answer } }), { "data-answer": answer, "aria-label": `${verb} ${action}` }));
    const update = (/** @type {Call} */ call) => {
      fill(text, [call.text]);
      fill(age, [call.age]);
      for (const each of buttons) each.ariaPressed = String(each.dataset.answer === call.answer);
    };
    return { element: html("div", { class: "row call" }, [text, age, html("span", {}, buttons)]), update };
  }

  const showInputs = controlsIn(byId("inputs"));
  const [showEvents, showActions] = [keepRows(byId("events"), ({ name }) => name, eventRow), keepRows(byId("actions"), ({ name }) => name, actionRow)];
  const showCalls = keepRows(byId("calls"), ({ action, rank }) => `${action} ${rank}`, callRow);
  let offered = "";
  return ({ inputs, events, sent, actions, strings }) => {
    const hadFocus = byId("controls").contains(document.activeElement);
    showInputs(inputs);
    showEvents(events);
    showActions(actions);
    showCalls(actions.flatMap(({ name, calls }) => calls.map((call, rank) => ({ ...call, action: name, rank }))));
    say("sent", sent.length > 0 ? `Before the next tick: ${sent.join("; ")}` : "");
    if (offered !== (offered = JSON.stringify(strings))) fill(byId("strings"), strings.map((value) => html("option", { value })));
    // The answered action's buttons are gone, and the next one's are the likeliest to be wanted.
    if (hadFocus && !byId("controls").contains(document.activeElement)) (byId("calls").querySelector("button") ?? byId("step")).focus();
  };
}
