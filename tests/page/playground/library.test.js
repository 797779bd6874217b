// In a browser the library does what `btc` does.

import assert from "node:assert/strict";
import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { gunzipSync } from "node:zlib";
import { btc, folder, root, texts, write } from "../browser.js";
import { act, click, debuggerIn, drop, labelled, pick, play, said, setText, textOf, typeInto } from "./visit.js";

const read = (name) => readFileSync(join(folder, name), "utf8");
const picture = async (page) => decodeURIComponent((await page.getAttribute("#canvas img", "src")).replace(/^[^,]*,/, ""));
const unpack = (packed) => JSON.parse(gunzipSync(Buffer.from(packed, "base64")));

/** All that a debugger page holds, unpacked. */
function contents(page) {
  const [before, packed, after] = page.split(/(?<=type="text\/plain">)([^<]*)/);
  const recording = unpack(packed);
  return { before, after, ...recording, tracks: recording.tracks.map(unpack) };
}

test("a battle is that of `btc run` with the same seed, in every tick of every soldier", () =>
  play(async (page) => {
    await pick(page, "Fuzzy soldier of the experiment");
    write("fuzzy.bt", await textOf(page));
    const same = ["run", "fuzzy.bt", "--vs", "kiting", "--seed", "18446744073709551614"];
    await page.selectOption("#opponent", "kiting");
    await page.fill("#battle-seed", same.at(-1));
    await click(page, "#fight button");
    assert.equal(`${await page.textContent("#report-text")}\nwrote battle.html\n`, btc(...same, "--replay", "battle.html"));
    assert.deepEqual(contents(await page.getAttribute("#battle iframe", "srcdoc")), contents(read("battle.html")));
    await debuggerIn(page, "battle").locator('[data-soldier="59"]').waitFor({ state: "attached" });

    await page.fill("#battles", "5");
    await click(page, "#fight button");
    assert.equal(`${await page.textContent("#report-text")}\n`, btc(...same, "--battles", "5"));
    await pick(page, "Shopkeeper");
    await click(page, "#battle-tab");
    await click(page, "#fight button");
    assert.match(await said(page, "battle-status"), /import battle[^]*does not fit the bundled battle/);
  }));

test("trees and tables are drawn as by `btc show`", () =>
  play(async (page) => {
    await pick(page, "Soldier");
    write("soldier.bt", await textOf(page));
    const show = (...words) => btc("show", "soldier.bt", "-o", "shown.svg", ...words) + read("shown.svg");
    await click(page, "#drawing-tab");
    assert.equal(await picture(page), show());
    await act(page, page.selectOption("#figure", "stance"));
    assert.equal(await picture(page), show("--name", "stance"));
    await act(page, page.selectOption("#axes select >> nth=1", ""));
    await act(page, typeInto(page.locator("#axes input"), "0.1"));
    assert.equal(await picture(page), show("--name", "stance", "--over", "health", "--at", "stamina=0.1"));
  }));

test("every example and every test of the language passes", () =>
  play(async (page) => {
    for (const title of await texts(page, "#programs option")) {
      await pick(page, title);
      await click(page, "#sandbox-tab");
      await click(page, "#step");
      assert.deepEqual([await page.textContent("#verdict"), (await said(page, "clock")).slice(0, 6)], ["No problems", "Tick 1"], title);
    }
    await click(page, "#tests-tab");
    const language = join(root, "tests/language");
    const alone = readdirSync(language).filter((name) => name.endsWith(".bt") && !/^import (?!std)/m.test(readFileSync(join(language, name), "utf8")));
    assert(alone.length > 10);
    for (const name of alone) {
      await drop(page, { [name]: readFileSync(join(language, name), "utf8") });
      assert.equal(`${await said(page, "tests-verdict")}\n`, btc("test", join(language, name)), name);
    }
  }));

test("a dropped file is imported as by `btc import`", () =>
  play(async (page) => {
    const xml = readFileSync(join(root, "examples/dock/dock.xml"), "utf8");
    const [, fll] = readFileSync(join(root, "docs/fuzzy-models.md"), "utf8").match(/```fll.*\n([^`]*)/);
    for (const [name, text] of Object.entries({ "brake.fll": fll, "dock.xml": xml })) {
      const output = name.replace(/\..*/, ".bt");
      write(name, text);
      btc("import", name, "-o", output);
      await drop(page, { [name]: text });
      assert.equal(await textOf(page), read(output));
      assert.match(await said(page, "notice"), new RegExp(`Imported as ${output}`));
    }
    await click(page, "#step");
    await act(page, labelled(page, "Succeed FindDock").click());
    assert.match(await said(page, "calls"), /DriveTo/);
  }));

const nest = (depth, open, inner, close) => open.repeat(depth) + inner + close.repeat(depth);
const deepest = (depth) => `${nest(depth, "one(ready or ready and x < x + x * ", "x", ")")} > 0; work`;

/** Each gives a tree's body. */
const NESTINGS = [
  (depth) => nest(depth, "utility margin 1 { x => { ready; ", "work", " } }"),
  (depth) => nest(depth, "do { ", "work", " } finally within 1s { wait }"),
  (depth) => nest(Math.min(depth, 200), "while ready { ready; ", deepest(depth), " }"),
  (depth) => nest(Math.min(depth, 200), "pass({ ready; ", deepest(depth), " })"),
];

test("a program nested to the limit is checked, formatted, run, drawn and proved, and one past it gets the limit's error", () =>
  play(async (page) => {
    const program = (body) => `action work\ncondition ready\ninput x: float\nlet one(unused: bool) = 1.0\ntree pass(body: tree) { body }\ntree main {  ${body} }\n`;
    const errors = () => texts(page, "#problems .error .dim");
    for (const body of NESTINGS) {
      await setText(page, program(body(201)));
      assert.deepEqual(await errors(), [" [limit]"]);
      assert.equal(await textOf(page), program(body(201)));
      await setText(page, program(body(200)));
      assert.deepEqual([await errors(), /No problems|warning/.test(await page.textContent("#verdict"))], [[], true], await said(page, "findings"));
      await click(page, "#format");
      assert.notEqual(await textOf(page), program(body(200)));
      await click(page, "#drawing-tab");
      assert.deepEqual([await said(page, "drawing-status"), (await picture(page)).slice(0, 4)], ["", "<svg"]);
      // `run main` is a level too.
      await setText(page, program(body(199)));
      await click(page, "#sandbox-tab");
      await labelled(page, "ready").check();
      await click(page, "#step");
      assert.equal(await said(page, "sandbox-status"), "");
      await page.click("#save");
      await page.fill("#reply", "deep");
      await act(page, page.keyboard.press("Enter"));
      await click(page, "#tests-tab");
      assert.equal(await said(page, "tests-verdict"), "1 passed, 0 failed");
      await setText(page, `${program(body(199))}prove "deep" { run main; always not running(work) }`);
      await click(page, "#proofs-tab");
      assert.deepEqual([await said(page, "proofs-status"), await page.locator("#blocks li").count()], ["", 1]);
    }
  }));
