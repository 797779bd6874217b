// Writes the grammars as the JSON that VS Code reads.

import { mkdirSync, writeFileSync } from "node:fs";
import btlang from "./btlang.js";
import markdown from "./markdown.js";

const folder = new URL("../dist/", import.meta.url);
mkdirSync(folder, { recursive: true });
for (const [name, grammar] of Object.entries({ btlang, markdown })) {
  writeFileSync(new URL(`${name}.tmLanguage.json`, folder), JSON.stringify(grammar, null, 2));
}
