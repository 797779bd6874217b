// The editor's help, the keyboard, both themes, a phone's width, and the folder on a plain server.

import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync, readdirSync } from "node:fs";
import { createServer } from "node:http";
import { basename, join } from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import axe from "axe-core";
import { texts, visit } from "../browser.js";
import { WALKER, act, built, click, debuggerIn, pick, play, running, said, setText, textOf } from "./visit.js";

const key = (page, name) => act(page, page.keyboard.press(name));

async function tabTo(page, selector) {
  for (let presses = 0; !(await page.evaluate((selector) => document.activeElement.matches(selector), selector)); presses++) {
    assert(presses < 60, `Tab does not reach ${selector}`);
    const isAhead = await page.$eval(selector, (it) => document.activeElement.compareDocumentPosition(it) & Node.DOCUMENT_POSITION_FOLLOWING);
    await page.keyboard.press(isAhead ? "Tab" : "Shift+Tab");
  }
}

test("the editor has the checker's diagnostics and fixes, completion, hover and colors", () =>
  play(async (page) => {
    await setText(page, "/// Goes 😀 there.\naction walk_to(x: int)\ntree main { walk_ot(1) }");
    assert.deepEqual(await texts(page, ".cm-lintRange-error"), ["walk_ot"]);
    assert.match(await said(page, "problems"), /shopkeeper\.bt:3 error: .*walk_ot[^]*did you mean walk_to/);
    await click(page, "#problems .fix");
    assert.deepEqual([await page.textContent("#verdict"), await texts(page, ".bt-action")], ["No problems", ["walk_to", "walk_to"]]);
    await page.hover(".bt-action >> nth=1");
    assert.match(await page.innerText(".explanation"), /action walk_to\(x: int\)\s+Goes 😀 there\./);

    await page.keyboard.press("End");
    await page.keyboard.press("ArrowLeft");
    await page.keyboard.type(";   walk");
    await page.locator(".cm-tooltip-autocomplete [aria-selected]", { hasText: "walk_to" }).waitFor();
    // CodeMirror ignores a key that comes right after the list.
    await page.waitForTimeout(150);
    await page.keyboard.press("Tab");
    await page.keyboard.type("2");
    await key(page, "Shift+Alt+F");
    assert.match(await textOf(page), /tree main \{ walk_to\(1\); walk_to\(2\) \}\n$/);
  }));

test("it can be used by keyboard alone", () =>
  play(async (page) => {
    await tabTo(page, ".cm-content");
    await key(page, "Control+Enter");
    await tabTo(page, '[aria-label="customer_here"]');
    await key(page, "Space");
    await key(page, "Control+Enter");
    await tabTo(page, '[aria-label="Send orders"]');
    await key(page, "Enter");
    await tabTo(page, '[aria-label="Succeed greet"]');
    await key(page, "Enter");
    assert.deepEqual(await running(page), ["apologize"]);
    assert.equal(await page.evaluate(() => document.activeElement.ariaLabel), "Succeed apologize");
    await tabTo(page, "#sandbox iframe");
    await page.keyboard.press("ArrowLeft");
    await debuggerIn(page, "sandbox").locator("#clock", { hasText: "Tick 3 of 4" }).waitFor();
    await tabTo(page, "#divider");
    await key(page, "ArrowRight");
    assert.equal(await page.getAttribute("#divider", "aria-valuenow"), "44");
    await tabTo(page, "#save");
    await key(page, "Enter");
    await page.keyboard.type("by keyboard");
    await key(page, "Enter");
    await tabTo(page, "#sandbox-tab");
    await key(page, "ArrowRight");
    assert.equal(await said(page, "tests-verdict"), "4 passed, 0 failed");
    await setText(page, WALKER);
    await key(page, "ArrowRight");
    await tabTo(page, "#blocks .fix");
    await key(page, "Enter");
    assert.match(await textOf(page), /test "it stays dry"/);
  }));

for (const [colorScheme, width] of [["light", 1440], ["dark", 1440], ["light", 360], ["dark", 360]]) {
  test(`in ${colorScheme} at ${width} pixels, every tab fits the window and breaks no rule of WCAG that axe knows`, () =>
    play(async (page) => {
      await page.evaluate(axe.source);
      // Playwright cannot ask Firefox for a theme.
      await page.evaluate((theme) => (document.documentElement.style.colorScheme = theme), colorScheme);
      const inspect = async () => {
        const { violations } = await page.evaluate(() => window.axe.run({ iframes: false, preload: false, runOnly: ["wcag2a", "wcag2aa", "wcag21aa"] }));
        assert.deepEqual(violations.flatMap(({ id, nodes }) => nodes.map(({ target }) => `${id}: ${target}`)), []);
        const overflowing = await page.$$eval("html, #tabs, [role=tabpanel], #controls > div", (all) => all.filter((it) => it.scrollWidth > it.clientWidth).map(({ id }) => id));
        assert.deepEqual(overflowing, []);
      };
      await pick(page, "Stealth guard, in four files");
      await click(page, '[aria-label="Add to route"]');
      await click(page, "#step");
      await inspect();
      await pick(page, "Soldier");
      await click(page, "#fight button");
      await inspect();
      await setText(page, (await textOf(page)).replace("[start defend]", "[]").replace("tree attack", "var unused = 0\ntree attack"));
      for (const tab of ["tests", "drawing"]) {
        await click(page, `#${tab}-tab`);
        await inspect();
      }
      await click(page, "#proofs-tab");
      for (const text of ["tree main { succeed }", WALKER]) {
        await setText(page, text);
        await inspect();
      }
      const heights = await page.$$eval("[role=tab]", (tabs) => tabs.map((tab) => tab.offsetHeight));
      assert.deepEqual(heights, Array(5).fill(28), "no tab's name is broken");
    }, { colorScheme, viewport: { width, height: 800 } }));
}

test("the folder is under 2 MB compressed, and a server of plain files is all that it needs", async () => {
  const files = new Map(readdirSync(built).map((name) => [name, readFileSync(join(built, name))]));
  assert([...files.values()].reduce((sum, bytes) => sum + gzipSync(bytes).length, 0) < 2e6);
  const types = { html: "text/html", js: "text/javascript", css: "text/css" };
  const server = createServer(({ url }, response) => response.setHeader("Content-Type", types[url.split(".").at(-1)]).end(files.get(basename(url))));
  await once(server.listen(0, "127.0.0.1"), "listening");
  await visit(`http://127.0.0.1:${server.address().port}/any/folder/index.html`, async (page) => {
    server.close().closeAllConnections();
    await click(page, "#step");
    assert.deepEqual(await running(page), ["sweep"]);
    await click(page, "#tests-tab");
    assert.equal(await said(page, "tests-verdict"), "3 passed, 0 failed");
  }).finally(() => server.close());
});
