// The tab that decides `prove` blocks.

import assert from "node:assert/strict";
import { test } from "node:test";
import { btc, settled, texts, write } from "../browser.js";
import { WALKER, act, click, debuggerIn, pick, play, running, said, setText, textOf } from "./visit.js";

/** Its second block takes all the budget. */
const ENDLESS = `condition up
var a = 0
var b = 1
tree main { if up { a = (a * 31 + b) % 1000003 } else { b = (b * 17 + a) % 1000003 } }
prove "quick" { run main; possibly a == 1 }
prove "endless" { run main; always a * b != 999999999989 }
`;

const verdicts = async (page) => (await texts(page, "#blocks b")).map((words) => words.slice(1, -2));
const selected = (page) => page.$eval(".cm-content", ({ cmTile: { view: { state } } }) => state.sliceDoc(state.selection.main.from, state.selection.main.to));

async function prove(page, text) {
  await setText(page, text);
  await click(page, "#proofs-tab");
}

test("each block has the verdict of `btc prove`, and its place leads to the line", () =>
  play(async (page) => {
    await prove(page, "tree main { succeed }");
    assert.match(await said(page, "proofs-hint"), /has no prove block/);
    await setText(page, `condition gate_open; condition parked; action park; action move\ntree main { park; move }\n${await page.textContent("#proofs-hint pre")}`);
    assert.deepEqual([await verdicts(page), await page.isVisible("#proofs-hint")], [["broken"], false]);

    await setText(page, WALKER);
    assert.deepEqual([await said(page, "proofs-verdict"), await verdicts(page)], ["1 proved, 1 broken, 0 unknown, 1 error", ["holds", "broken", "error"]]);
    write("walker.bt", WALKER);
    assert.equal(`${(await page.innerText("#blocks .holds")).replace(/^\S+ /, "")}\n1 proved, 0 broken, 0 unknown\n`, btc("prove", "walker.bt", "--filter", "stroll"));
    assert.match(await page.innerText("#blocks .error"), /"no weather": no first tick meets/);
    await page.click("#blocks .broken .place");
    assert.equal(await selected(page), "always not (raining and running(stroll))");

    await setText(page, `${WALKER}oops`);
    assert.match(await said(page, "proofs-status"), /has errors/);
    assert.deepEqual([await verdicts(page), await page.locator("#proofs iframe").count()], [[], 0]);
  }));

test("a counterexample is in the debugger, and as a test it fails until the tree is mended", () =>
  play(async (page) => {
    await prove(page, WALKER);
    await debuggerIn(page, "proofs").locator("body", { hasText: /A counterexample[^]*it stays dry/ }).waitFor();
    await debuggerIn(page, "proofs").locator("#scrubber").press("ArrowLeft");
    await debuggerIn(page, "proofs").locator('.node[data-status="running"]', { hasText: "stroll" }).first().waitFor();
    const shown = await page.textContent("#blocks pre");
    await click(page, "#blocks .fix");
    await act(page, page.keyboard.press("Enter"));
    assert.deepEqual([await textOf(page), await page.innerText(":focus")], [`${WALKER}\n${shown}`, "The file has this test"]);
    await click(page, "#tests-tab");
    assert.equal(await said(page, "tests-verdict"), "0 passed, 1 failed");
    await setText(page, (await textOf(page)).replace("selector", "priority"));
    assert.equal(await said(page, "tests-verdict"), "1 passed, 0 failed");
    await click(page, "#proofs-tab");
    assert.deepEqual([await verdicts(page), await page.locator("#proofs iframe").count()], [["holds", "holds", "error"], 0]);
  }));

test("a block's name stays text", () =>
  play(async (page) => {
    const name = "<img src=x></pre></script>";
    await prove(page, WALKER.replace(/prove "[^"]*"/g, `prove "${name}"`));
    assert.deepEqual((await texts(page, "#blocks li")).map((text) => text.includes(name)), [true, true, true]);
    await debuggerIn(page, "proofs").locator("body", { hasText: name }).waitFor();
    assert.equal(await page.locator("#proofs img").count(), 0);
  }));

test("long work shows its progress, and ends at Stop, at an edit, or with its budget", () =>
  play(async (page) => {
    const begin = async (selector) => {
      await page.click(selector);
      await page.locator("#searched:visible", { hasText: /^Block 2 of 2, "endless": \d+% of its budget, [\d,]+ states?, tick \d+$/ }).waitFor();
    };
    await setText(page, ENDLESS);
    await begin("#proofs-tab");
    const spent = await page.$eval("#spent", ({ value }) => value);
    await page.waitForFunction((spent) => document.getElementById("spent").value > spent, spent);
    await click(page, "#stop");
    assert.deepEqual([await said(page, "proofs-status"), await verdicts(page), await page.isVisible("#progress")], ["The work was stopped.", ["holds"], false]);

    await begin("#prove");
    await setText(page, WALKER);
    assert.deepEqual([await said(page, "proofs-status"), (await verdicts(page)).length, await page.isVisible("#progress")], ["", 3, false]);

    await click(page, "#tests-tab");
    await setText(page, ENDLESS);
    await begin("#proofs-tab");
    await pick(page, "Soldier");
    assert.equal(await page.locator("#blocks", { hasText: "quick" }).count(), 0);

    await setText(page, ENDLESS);
    await begin("#proofs-tab");
    await page.click("#tests-tab");
    page.setDefaultTimeout(180_000);
    await settled(page);
    await page.click("#proofs-tab");
    assert.deepEqual([await verdicts(page), await page.isVisible("#progress")], [["holds", "unknown"], false]);
    assert.match(await page.innerText("#blocks .unknown"), /used up its steps[^]*assume a bound on a/);
  }));

test("the editor and the sandbox know `prove` blocks", () =>
  play(async (page) => {
    await setText(page, WALKER.replace("  always not", "always   not"));
    const keywords = await texts(page, ".bt-keyword");
    assert.deepEqual(["prove", "assume", "always", "possibly"].filter((word) => !keywords.includes(word)), []);
    await click(page, "#format");
    assert.equal(await textOf(page), WALKER);

    await click(page, "#step");
    assert.deepEqual(await running(page), ["stroll"]);
    await page.click("#save");
    await page.fill("#reply", "it strolls");
    await act(page, page.keyboard.press("Enter"));
    await click(page, "#tests-tab");
    assert.equal(await said(page, "tests-verdict"), "1 passed, 0 failed");

    await page.click(".cm-line:has-text('assume not failed')");
    await page.keyboard.press("End");
    await page.keyboard.type("\nwhene");
    await page.locator(".cm-tooltip-autocomplete [aria-selected]", { hasText: "whenever" }).waitFor();
  }));
