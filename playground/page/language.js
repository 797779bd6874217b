// What CodeMirror knows of `.bt`. All but brackets and indentation comes from the library.

import { autocompletion, snippet } from "@codemirror/autocomplete";
import { getIndentUnit, indentService } from "@codemirror/language";
import { EditorState, StateEffect, StateField } from "@codemirror/state";
import { Decoration, EditorView, hoverTooltip } from "@codemirror/view";
import { html } from "page/dom.js";
import { withCode } from "page/words.js";

const WORD = /[\p{L}\p{M}\p{N}_]*/u;

/** @type {import("@codemirror/state").StateEffectType<Findings["colors"]>} */
export const setColors = StateEffect.define();

/** They move with the text until the next check brings new ones. */
const colors = StateField.define({
  create: () => Decoration.none,
  update(marks, { effects, changes }) {
    const fresh = effects.find((effect) => effect.is(setColors));
    if (!fresh) return marks.map(changes);
    return Decoration.set(/** @type {Findings["colors"]} */ (fresh.value).map(([from, to, color]) => Decoration.mark({ class: `bt-${color}` }).range(from, to)));
  },
  provide: (field) => EditorView.decorations.from(field),
});

/** One level for each bracket that the line above leaves open. */
const indentation = indentService.of((context, position) => {
  const line = context.lineAt(position, 1);
  let above = context.lineAt(Math.max(0, context.simulatedBreak === line.from ? line.from : line.from - 1), -1);
  while (above.from > 0 && !above.text.trim()) above = context.lineAt(above.from - 1, -1);
  const [opens, closes] = [/[{([]\s*(\/\/.*)?$/.test(above.text), /^\s*[})\]]/.test(context.textAfterPos(position))];
  return Math.max(0, context.lineIndent(above.from, -1) + (Number(opens) - Number(closes)) * getIndentUnit(context.state));
});

/** @param {Explanation} explanation */
const explain = ({ signature, text }) =>
  html("div", { class: "explanation" }, [...(signature ? [html("code", {}, [signature])] : []), ...(text ? [html("p", {}, withCode(text))] : [])]);

/** @param {import("./engine.js").Engine} engine @param {() => Project} project With the editor's file as its main one. */
export function language(engine, project) {
  /** @type {import("@codemirror/autocomplete").CompletionSource} */
  async function complete(context) {
    const word = context.matchBefore(WORD);
    if (!word || /^\d/.test(word.text) || (!word.text && !context.explicit && !context.matchBefore(/[\p{L}_]\./u))) return null;
    const found = await engine.ask("complete", { project: project(), at: context.pos }).catch(() => []);
    const options = found.map(({ label, sort, blanks, explanation }, rank) => ({
      label,
      type: sort,
      sortText: String(rank).padStart(7, "0"),
      info: explanation ? () => explain(explanation) : undefined,
      apply: blanks.length > 0 ? snippet(`${label}(${blanks.map((blank) => `\${${blank}}`).join(", ")})`) : undefined,
    }));
    return { from: word.from, options, validFor: new RegExp(`^${WORD.source}$`, "u") };
  }
  const hover = hoverTooltip(async (_, at) => {
    const found = await engine.ask("hover", { project: project(), at }).catch(() => null);
    return found && { pos: found.place.from, end: found.place.to, above: true, create: () => ({ dom: explain(found.explanation) }) };
  });
  const data = { commentTokens: { line: "//" }, closeBrackets: { brackets: ["(", "[", "{", '"'] }, indentOnInput: /^\s*\}$/ };
  // Enter ends a line, whatever is on offer; Tab takes the offer.
  const completion = autocompletion({ override: [complete], icons: false, defaultKeymap: false });
  return [colors, indentation, hover, completion, EditorState.languageData.of(() => [data])];
}
