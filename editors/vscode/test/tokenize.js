// Runs the built grammars on VS Code's own engine.

import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { resolve } from "node:path";
import oniguruma from "vscode-oniguruma";
import textmate from "vscode-textmate";

export const extension = resolve(import.meta.dirname, "..");
export const root = resolve(extension, "../..");
export const read = (...path) => readFileSync(resolve(...path), "utf8");
export const manifest = JSON.parse(read(extension, "package.json"));

await oniguruma.loadWASM(readFileSync(createRequire(import.meta.url).resolve("vscode-oniguruma/release/onig.wasm")));

const { grammars } = manifest.contributes;
/** Stands in for VS Code's, with only its fences. */
const markdown = {
  scopeName: "text.html.markdown",
  patterns: [{ name: "markup.fenced_code.block.markdown", begin: "^(`{3,})", end: "^\\1$" }],
};
const registry = new textmate.Registry({
  onigLib: Promise.resolve(oniguruma),
  loadGrammar: async (scope) =>
    scope === markdown.scopeName ? markdown : JSON.parse(read(extension, grammars.find((it) => it.scopeName === scope).path)),
  getInjections: (scope) => grammars.filter((it) => it.injectTo?.includes(scope)).map((it) => it.scopeName),
});

/** The tokens that are not blank, each with its innermost scope, and whether a rule is open at the end. */
const tokenizer = (grammar) => (source) => {
  let state = textmate.INITIAL;
  let offset = 0;
  const tokens = source.split("\n").flatMap((line) => {
    const result = grammar.tokenizeLine(line, state);
    const tokens = result.tokens.map(({ startIndex, endIndex, scopes }) => ({
      start: offset + startIndex,
      text: line.slice(startIndex, endIndex),
      scope: scopes.at(-1),
    }));
    state = result.ruleStack;
    offset += line.length + 1;
    return tokens.filter(({ text }) => text.trim());
  });
  return { tokens, isOpen: state.depth > 1 };
};

export const tokenize = tokenizer(await registry.loadGrammar("source.btlang"));
export const tokenizeMarkdown = tokenizer(await registry.loadGrammar(markdown.scopeName));

/** The source, with each token of that scope put between « and ». */
export function mark(source, scope, using = tokenize) {
  const found = using(source).tokens.filter((token) => token.scope.startsWith(scope));
  return found.reduceRight((marked, { start, text }) => `${marked.slice(0, start)}«${text}»${marked.slice(start + text.length)}`, source);
}

export const unmark = (sample) => sample.replace(/[«»]/g, "");
