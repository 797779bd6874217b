import assert from "node:assert/strict";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { homedir, tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { after, test } from "node:test";
import { faultOf, programOf } from "../src/program.js";

const btc = resolve(process.env.INIT_CWD ?? ".", process.env.BTC ?? join(import.meta.dirname, "../../../target/debug/btc"));
const folder = mkdtempSync(join(tmpdir(), "btc-vscode-"));
after(() => rmSync(folder, { recursive: true }));

function script(name, body, mode = 0o755) {
  writeFileSync(join(folder, name), `#!/bin/sh\n${body}\n`, { mode });
  return join(folder, name);
}
const fault = (setting, timeout) => faultOf(programOf(setting), timeout);

test("an empty setting means btc, and ~ the home folder", () => {
  for (const empty of [undefined, null, "", " "]) assert.equal(programOf(empty).command, "btc");
  assert.equal(programOf("~/bin/btc").command, join(homedir(), "bin/btc"));
});

test("the real btc can serve, also from a path that a shell would split", async () => {
  assert.equal(await fault(btc), undefined);
  assert.equal(await fault(script("a b; $c", `exec "${btc}" "$@"`)), undefined);
});

test("a relative path is not looked for in the current folder", async () => {
  script("btc-of-the-workspace", "echo lsp");
  process.chdir(folder);
  assert.match(await fault("./btc-of-the-workspace"), /was not found/);
});

test("each fault says what to do", async () => {
  assert.match(await fault(join(folder, "absent")), /absent" was not found.*cargo install.*btlang\.path/);
  assert.match(await fault(script("plain", "", 0o644)), /cannot be run \(EACCES\).*btlang\.path/);
  assert.match(await fault(script("old", "exit 2")), /not a btc with a language server.*cargo install/);
  assert.match(await fault(script("other", "echo hello")), /not a btc with a language server/);
  assert.match(await fault(script("stuck", "exec sleep 60"), 100), /did not answer in time/);
});
