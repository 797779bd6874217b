// The user's text stays: through reloads, links, files that cannot be opened, and work that is stopped.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { root, settled, texts } from "../browser.js";
import { act, click, debuggerIn, drop, pick, play, reload, running, said, setText, textOf } from "./visit.js";

const MINE = "// mine: é, 😀\naction walk\ntree main { walk }\n";
const link = (json) => `#program=${gzipSync(json).toString("base64url")}`;
const linkTo = (text, more) => link(JSON.stringify({ version: 1, main: "a.bt", files: [{ name: "a.bt", text }], ...more }));

async function follow(page, hash) {
  await page.evaluate((hash) => (location.hash = hash), hash);
  await page.waitForFunction(() => location.hash === "");
  await settled(page);
}

test("text survives a reload, an example and a link, and a link holds all the files", async () => {
  let hash;
  await play(async (page) => {
    await setText(page, MINE);
    await reload(page);
    assert.equal(await textOf(page), MINE);
    await pick(page, "Stealth guard, in four files");
    await page.click("#files >> text=host.bt");
    await setText(page, `// edited\n${await textOf(page)}`);
    await click(page, "#share");
    hash = new URL(await page.inputValue("#link")).hash;
    await follow(page, linkTo("tree main { wait }"));
    await setText(page, "tree main { fail }");
    await reload(page);
    assert.equal(await textOf(page), "tree main { fail }");
    assert.deepEqual(await texts(page, '[label="Your programs"] option'), ["a.bt", "guard.bt", "shopkeeper.bt"]);
    await pick(page, "shopkeeper.bt");
    assert.equal(await textOf(page), MINE);
  });
  await play(async (page) => {
    assert.deepEqual(await texts(page, "#files button"), ["guard.bt (main)", "alert.bt", "calm.bt", "host.bt"]);
    await click(page, "#files >> text=host.bt");
    assert.match(await textOf(page), /^\/\/ edited\n/);
  }, {}, `${hash}.`);
});

test("a link of version 1 opens", () =>
  play(async (page) => {
    assert.deepEqual(await texts(page, "#files button"), ["café.bt (main)", "leaves.bt"]);
    assert.equal(await textOf(page), 'import "leaves.bt"\n\ntree main { brew }\n');
    assert.equal(await page.textContent("#verdict"), "No problems");
  }, {}, readFileSync(join(root, "tests/formats/version-1.link"), "utf8").trim()));

test("a broken link and a file that cannot be opened each get a message", () =>
  play(async (page) => {
    await setText(page, MINE);
    const good = linkTo("tree main { wait }");
    for (const [hash, words] of [
      [good.slice(0, -6), /cut short or damaged/],
      [good.replace(/.(?=.{30}$)/, (letter) => (letter === "A" ? "B" : "A")), /cut short or damaged/],
      ["#program=%", /cut short or damaged/],
      ["#prog", /holds no program/],
      [link("null"), /damaged/],
      [linkTo(7), /damaged/],
      [linkTo("", { main: "b.bt" }), /damaged/],
      [linkTo("", { version: 2 }), /later release/],
      [linkTo(" ".repeat(9 << 20)), /larger than 8 MiB/],
    ]) {
      await follow(page, hash);
      assert.match(await said(page, "notice"), words);
      assert.equal(await textOf(page), MINE);
    }
    for (const [files, words] of [
      [{ "big.bt": (4 << 20) + 1 }, /big\.bt: it is larger than 4 MiB/],
      [{ "a.bt": 3 << 20, "b.bt": 3 << 20, "c.bt": 3 << 20 }, /8 MiB together/],
      [{ "cat.png": "x" }, /cat\.png: its name must end in/],
      [{ "cut.xml": "<root>\n<Beh" }, /Cannot import cut\.xml[^]*cut\.xml:\d/],
    ]) {
      await drop(page, files);
      assert.match(await said(page, "notice"), words);
      assert.equal(await textOf(page), MINE);
    }
    await reload(page);
    assert.deepEqual([await textOf(page), await texts(page, '[label="Your programs"] option')], [MINE, ["shopkeeper.bt"]]);
  }));

test("a program from a link is only text", () => {
  const [markup, name] = ["</script></svg><img src=x onerror=alert(1)>", "<img src=x onerror=alert(2)>.bt"];
  const text = `action say(line: string)\ninput word: string\n/// ${markup}\ntree main { say("${markup}") }\ntest "${markup}" { run main; tick [] }`;
  return play(async (page) => {
    await click(page, "#step");
    assert.deepEqual(await running(page), [`say("${markup}")`]);
    await debuggerIn(page, "sandbox").locator(".node", { hasText: markup }).first().waitFor();
    await click(page, "#tests-tab");
    assert((await said(page, "tests-status")).includes(markup));
    await debuggerIn(page, "tests").locator("#choice", { hasText: name }).waitFor();
    await click(page, "#drawing-tab");
    assert.deepEqual([await texts(page, "#files button"), await page.locator("img").count()], [[name], 1]);
  }, {}, linkTo("", { main: name, files: [{ name, text }] }));
});

test("missing imports can be dropped in, a renamed file keeps its undo, and deleting asks first", () =>
  play(async (page) => {
    const text = 'import "lib/b.bt"\ntree main { walk }\n';
    await drop(page, { "a.bt": `\ufeff${text.replaceAll("\n", "\r\n")}` });
    assert.match(await said(page, "problems"), /b\.bt/);
    await drop(page, { "b.bt": 'import "c.bt"', "c.bt": "action walk" });
    assert.deepEqual([await textOf(page), await page.textContent("#verdict")], [text, "No problems"]);

    await setText(page, "oops");
    await page.click("#rename-file");
    for (const [name, words] of [["lib/b", /b\.bt already/], ["../a", /name such as/]]) {
      await page.fill("#reply", name);
      await act(page, page.keyboard.press("Enter"));
      assert.match(await said(page, "objection"), words);
    }
    await page.fill("#reply", "d");
    await act(page, page.keyboard.press("Enter"));
    await page.press(".cm-content", "Control+z");
    assert.equal(await textOf(page), text);

    await page.press("#delete-file", "Enter");
    await page.keyboard.press("Enter");
    await reload(page);
    assert.deepEqual(await texts(page, "#files button"), ["d.bt (main)", "lib/b.bt", "lib/c.bt"]);
    await page.click("#delete-file");
    await click(page, "#confirm");
    assert.deepEqual(await texts(page, "#files button"), ["lib/b.bt (main)", "lib/c.bt"]);
  }));

test("when the browser's storage is full, the page says so and keeps the text", () =>
  play(async (page) => {
    await page.evaluate(() => {
      for (let size = 1 << 22, key = 0; size > 0; key++) {
        try {
          localStorage.setItem(key, "x".repeat(size));
        } catch {
          size >>= 1;
        }
      }
    });
    await setText(page, MINE);
    assert.match(await said(page, "notice"), /no room/);
    await pick(page, "Empty");
    await pick(page, "shopkeeper.bt");
    assert.equal(await textOf(page), MINE);
    await page.evaluate(() => localStorage.clear());
    await setText(page, `${MINE}\n`);
    await reload(page);
    assert.equal(await textOf(page), `${MINE}\n`);
  }));

test("long work leaves the editor free, and can be stopped", () =>
  play(async (page) => {
    await pick(page, "Soldier");
    await page.fill("#battles", "10000");
    await page.click("#fight button");
    await page.click(".cm-line");
    await page.keyboard.press("Control+Home");
    await page.keyboard.type("oops\n");
    await page.locator("#problems .error").waitFor();
    await click(page, "#stop");
    assert.match(await said(page, "battle-status"), /was stopped/);
    await setText(page, (await textOf(page)).replace("oops\n", ""));
    await page.fill("#battles", "1");
    await click(page, "#fight button");
    assert.match(await said(page, "outcome"), /^1 battle of 30 against 30/);
  }));
