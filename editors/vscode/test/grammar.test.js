import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import keywords from "./keywords.js";
import { mark, read, root, tokenize, tokenizeMarkdown, unmark } from "./tokenize.js";

const marks = (scope, sample, using) => assert.equal(mark(unmark(sample), scope, using), sample);

for (const [name, sample] of Object.entries(keywords)) {
  test(`keywords: ${name}`, () => marks("keyword.control", sample));
}

for (const [scope, sample] of [
  ["constant.numeric", "const a2 = «1_000» + «0.5» * «1e-3» - «250ms» + «1.5s» + «2min»\nscale S «0»..«1» { a }"],
  ["constant.language", "tree a { match «none» == _b { «true» => f(«_»), «false» => truer } }"],
  ["constant.character.escape", String.raw`const a = "«\"» «\\»n «\t» \q"`],
  ["invalid", String.raw`const a = «3sec» + «1.5h» + 3s + "«\q»"`],
  ["comment.line.documentation", "«/// Hides.»\n// Not this.\n//// Nor this.\naction hide"],
  ["keyword.operator", "tree a { x «+=» «-»1 «/» 2; match x «<=» 2 { _ «=>» wait 1s «..» 2s } }"],
  ["entity.name.function", "action «größe»\ntree «main» { «go»(speed) }\ntest \"t\" { tick [start «go»] }"],
  ["entity.name.type", "type «Place»\nenum «E» { a }\nrules r(p: «E») -> «E» { else «E».a }\nvar v: «Place» = w"],
  ["variable.parameter", "tree a(live «b»: int = c) { go(b, «speed»: 2) }"],
  ["variable.other.enummember", "enum E { «a», «none» }\nscale S 0 .. top { «low» = rising(a, 1) }\nconst c = E.«a»"],
  ["support.function", "let a = «min»(max, «now»)\nscale S 0 .. 1 { bell = «bell»(0, 1, 2) }"],
  ["support.function", 'tree a { failed(b) }\ntest "t" { expect «failed»(b) }\nprove "p" { always not (started or «halted»(b)) }'],
  ["entity.name.function", 'prove "p" { possibly running(«walk») }'],
  ["punctuation.separator.table", "rules r -> float {\n«|» «:---» «|» «-» «|» -1 «|»\n}"],
]) {
  test(scope, () => marks(scope, sample));
}

test("what is left open spoils only its own declaration", () => {
  for (const open of ["«tree» a { go(1,", "«tree» a", "«let» a =", "«action» a(b:", '«const» a = "b', '«test» "a" { «tick» [']) {
    marks("keyword.control", `${open}\n«tree» main { «wait» }`);
  }
  marks("keyword.control", "«tree» a { «race» { go(1 }\n  «wait» }");
});

test("the repository's programs have nothing invalid, and close all that they open", () => {
  const files = ["trees", "tests/language"].flatMap((folder) =>
    readdirSync(join(root, folder), { recursive: true }).filter((name) => name.endsWith(".bt")).map((name) => join(folder, name)));
  assert(files.length > 10);
  for (const file of files) {
    const { tokens, isOpen } = tokenize(read(root, file));
    assert.deepEqual(tokens.filter(({ scope }) => scope.startsWith("invalid")), [], file);
    assert(!isOpen, file);
  }
});

test("Markdown's bt fences are highlighted, and nothing around them", () => {
  for (const lines of [
    ["```bt file=a.bt", "«tree» a {", "", "  «wait» /* open", "```", "tree b { wait }"],
    ["~~~btlang", "«action» a", "~~~", "action b"],
    ["```btc", "action a", "```"],
    ["````text", "```bt", "action a", "```", "````"],
  ]) {
    marks("keyword.control", lines.join("\n"), tokenizeMarkdown);
  }
});
