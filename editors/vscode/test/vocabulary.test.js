// Reads the compiler's words from its source, so that the grammar cannot fall behind.

import assert from "node:assert/strict";
import { test } from "node:test";
import keywords from "./keywords.js";
import { read, root, tokenize, unmark } from "./tokenize.js";

/** A Rust file's constant arrays, each as the first string of every element. */
function listsIn(file) {
  const arrays = [...read(root, file).matchAll(/const (\w+): \[.*?; (\d+)\] =\s*\[([^;]*)\];/g)];
  return Object.fromEntries(arrays.map(([, name, length, body]) => {
    const words = [...body.matchAll(body.includes("(") ? /\("(\w+)"/g : /"(\w+)"/g)].map(([, word]) => word);
    assert.equal(words.length, Number(length), `${name} in ${file} was misread`);
    return [name, words];
  }));
}

const KEYWORD = /^(keyword\.control|constant\.language)/;

/** Each word gets the scope in the place of the template's `@`. */
function knows(words, template, scope) {
  assert(words.length > 0);
  const scopeOf = (word) => tokenize(template.replace("@", word)).tokens.find(({ text }) => text === word)?.scope ?? "";
  assert.deepEqual(words.filter((word) => !scope.test(scopeOf(word))), []);
  assert.doesNotMatch(scopeOf("other"), scope);
}

const vocabulary = listsIn("src/front/syntax/vocabulary.rs");
const sampled = Object.values(keywords).flatMap((sample) => tokenize(unmark(sample)).tokens);
const known = new Set(sampled.filter(({ scope }) => KEYWORD.test(scope)).map(({ text }) => text));

test("each list of vocabulary.rs is known in its place", () => {
  knows(vocabulary.RESERVED, "let a = @ b", KEYWORD);
  knows(vocabulary.DECLARATION_WORDS, "@ a", KEYWORD);
  knows(vocabulary.NODE_WORDS, "tree a { @ }", KEYWORD);
  knows(vocabulary.STEP_WORDS, 'test "a" { @ }', KEYWORD);
  knows(vocabulary.PROOF_WORDS, 'prove "a" { @ }', KEYWORD);
});

test("every word of vocabulary.rs and bt.pest is a keyword in some sample", () => {
  const pest = read(root, "grammar/bt.pest").split("\n").filter((line) => !/^(\/\/|number|string)/.test(line));
  const words = [...pest.join("\n").matchAll(/"([a-z][a-z_]+)"/g)].map(([, word]) => word);
  assert(words.includes("finally"));
  assert.deepEqual([...words, ...Object.values(vocabulary).flat()].filter((word) => !known.has(word)), []);
});

test("the questions about actions are known", () => {
  const questions = [...read(root, "src/front/ir/proof.rs").matchAll(/Question::\w+ => "(\w+)"/g)].map(([, word]) => word);
  knows(questions, 'prove "a" { always @(b) }', /^support\.function/);
});

test("the built-in types, values and shapes are known", () => {
  knows(listsIn("src/front/check/signature.rs").BUILT_IN_TYPES, "action a(b: @)", /^support\.type/);
  knows(listsIn("src/front/check/expr/built_in.rs").BUILT_IN_VALUES, "let a = @()", /^support\.function/);
  knows(listsIn("src/front/check/scale.rs").SHAPES, "scale S 0 .. 1 { a = @(0, 1) }", /^support\.function/);
});
