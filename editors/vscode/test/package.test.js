import assert from "node:assert/strict";
import { isBuiltin } from "node:module";
import { test } from "node:test";
import { listFiles, PackageManager } from "@vscode/vsce";
import { extension, manifest, read } from "./tokenize.js";

test("the package holds the files that its manifest names, and no others", async () => {
  const { languages, grammars } = manifest.contributes;
  const named = [manifest.main, ...languages.map((it) => it.configuration), ...grammars.map((it) => it.path)];
  const held = await listFiles({ cwd: extension, packageManager: PackageManager.None });
  assert.deepEqual(held.sort(), [...named, "package.json", "README.md"].sort());
});

test("the bundle needs only Node and VS Code", () => {
  const required = [...read(extension, manifest.main).matchAll(/\brequire\("(.*?)"\)/g)].map(([, name]) => name);
  assert.deepEqual([...new Set(required.filter((name) => !isBuiltin(name)))], ["vscode"]);
});

test("a workspace cannot choose the program", () => {
  assert.equal(manifest.contributes.configuration.properties["btlang.path"].scope, "machine");
});
