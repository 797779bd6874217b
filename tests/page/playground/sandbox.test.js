// A tree is written, driven by hand and saved as a test.

import assert from "node:assert/strict";
import { test } from "node:test";
import { btc, settled, texts, write } from "../browser.js";
import { act, click, debuggerIn, labelled, pick, play, running, said, setText, textOf, typeInto } from "./visit.js";

const SHOPKEEPER = `condition customer
input stock: int
event theft
action greet
action sell(price: int)
action chase
action sweep
var coins = 0
tree main {
  priority {
    on theft { chase }
    while customer and stock > 0 { greet; sell(3); coins += 3 }
    sweep
  }
}`;

const press = (page, label) => act(page, labelled(page, label).click());
const shown = (page, words) => debuggerIn(page, "sandbox").locator("#clock", { hasText: words }).waitFor();

test("a shopkeeper is written, driven by hand and saved as a test that passes under `btc test`", () =>
  play(async (page) => {
    await pick(page, "Empty");
    await page.click(".cm-content");
    await page.keyboard.press("Control+a");
    // The editor indents, and closes the braces.
    await page.keyboard.type(SHOPKEEPER.replace(/^ +/gm, "").replace(/\n}\n}$/, ""));
    await settled(page);
    assert.equal(await textOf(page), SHOPKEEPER);
    assert.equal(await page.textContent("#verdict"), "No problems");

    await click(page, "#step");
    assert.deepEqual(await running(page), ["sweep"]);
    await labelled(page, "customer").check();
    await typeInto(labelled(page, "stock"), "2");
    await click(page, "#step");
    await shown(page, "Tick 2 of 2");
    const why = await debuggerIn(page, "sandbox").locator("#why").innerText();
    assert.match(why, /priority halted it: while customer and stock > 0 comes before it/);
    assert.match(why, /stock \(2\) > 0 ✓/);

    await press(page, "Succeed greet");
    await press(page, "Fail sell");
    assert.deepEqual(await running(page), ["sweep"]);
    await click(page, "#back");
    await shown(page, "Tick 3 of 3");
    assert.deepEqual(await running(page), ["sell(3)"]);
    await press(page, "Succeed sell");

    await act(page, labelled(page, "What chase does").selectOption("success"));
    await typeInto(labelled(page, "Seconds until chase ends"), "2");
    await page.selectOption("#pace", "1");
    await press(page, "Send theft");
    await click(page, "#step");
    await click(page, "#step");
    assert.equal(await said(page, "clock"), "Tick 7 at 3.3s: success");

    await page.click("#save");
    await page.fill("#reply", 'a "sale", then a theft');
    await act(page, page.keyboard.press("Enter"));
    assert.equal(await textOf(page), `${SHOPKEEPER}

test "a \\"sale\\", then a theft" {
  run main
  given sweep = running
  tick -> running [start sweep]
  given customer = true
  given stock = 2
  given greet = running
  tick 100ms -> running [halt sweep, start greet]
  given greet = success
  given sell = running
  tick 100ms -> running [resume greet, start sell(3)]
  given sell = success
  tick 100ms -> success [resume sell(3)]
  given chase = success after 2s
  send theft
  tick 1s -> running [start chase]
  tick 1s -> running [resume chase]
  tick 1s -> success [resume chase]
  expect coins == 3
}
`);
    write("shopkeeper.bt", await textOf(page));
    assert.equal(btc("test", "shopkeeper.bt"), "1 passed, 0 failed\n");
    btc("fmt", "--check", "shopkeeper.bt");
    await click(page, "#tests-tab");
    assert.equal(await said(page, "tests-verdict"), "1 passed, 0 failed");
    await debuggerIn(page, "tests").locator("#clock", { hasText: "Step 1 of 8" }).waitFor();
  }));

test("it plays and pauses, goes back to the tick that the debugger shows, and takes an edit as it runs", () =>
  play(async (page) => {
    await setText(page, "action walk\naction rest\ntree main { walk }");
    await page.selectOption("#pace", "0.02");
    await page.click("#play");
    await page.waitForFunction(() => Number(document.getElementById("clock").textContent.split(" ")[1]) > 5);
    await click(page, "#play");
    const paused = await said(page, "clock");
    await shown(page, `of ${paused.split(" ")[1]} `);
    await page.waitForTimeout(100);
    assert.equal(await said(page, "clock"), paused);

    await debuggerIn(page, "sandbox").locator("#scrubber").evaluate((it) => Object.assign(it, { value: 2 }).dispatchEvent(new Event("input")));
    await act(page, page.getByRole("button", { name: "Back to tick 3" }).click());
    await shown(page, "Tick 3 of 3");

    await setText(page, "action walk\naction rest\ntree main { walk; rset }");
    assert.match(await said(page, "sandbox-status"), /goes on as it was[^]*`?rset/);
    await click(page, "#step");
    await setText(page, "action walk\naction rest\ntree main { walk; rest }");
    assert.match(await said(page, "sandbox-status"), /all that was running goes on/);
    assert.deepEqual(await texts(page, "#calls .dim"), ["60ms"]);
    await press(page, "Succeed walk");
    await debuggerIn(page, "sandbox").locator('.node[data-status="running"]', { hasText: "rest" }).waitFor();
    await click(page, "#restart");
    assert.deepEqual([await said(page, "clock"), await running(page)], ["", []]);
  }));

test("once a tree has ticked, no edit makes the sandbox run another", () =>
  play(async (page) => {
    const state = async () => [await page.inputValue("#node"), await running(page)];
    await setText(page, "action walk\ntree guard { walk }");
    await click(page, "#step");
    await setText(page, "action walk\ntree main { wait }\ntree guard { walk }");
    assert.deepEqual(await state(), ["guard", ["walk"]]);
    await click(page, "#restart");
    assert.deepEqual(await state(), ["main", []]);
    await page.fill("#node", "guard");
    await act(page, page.keyboard.press("Control+Enter"));
    assert.deepEqual(await state(), ["guard", ["walk"]]);
  }));

test("each input has a control that fits its type", () =>
  play(async (page) => {
    await setText(page, `type Place\nenum Mood { calm, cross }\ninput mood: Mood\ninput route: list Place\ninput word: string\ninput gold: int
      input shift: duration\ninput far(place: Place): float\naction go(to: Place, far: float, mood: Mood, word: string, gold: int, shift: duration)
      tree main { for stop in route { go(stop, far(stop), mood, word, gold, shift) } }`);
    await labelled(page, "mood").selectOption("cross");
    await press(page, "Add to route");
    await press(page, "Add to route");
    await press(page, "Remove element 1 of route");
    await typeInto(labelled(page, "word"), "<b>hi");
    await typeInto(labelled(page, "gold"), "-12");
    await typeInto(labelled(page, "shift"), "1.5");
    await click(page, "#step");
    assert.deepEqual(await running(page), ['go(Place(2), 0, cross, "<b>hi", -12, 1.5s)']);

    await typeInto(labelled(page, "far(Place(2))"), "0.25");
    await act(page, typeInto(labelled(page, "gold"), "1.5"));
    assert.match(await said(page, "sandbox-status"), /write a whole number/);
    assert.equal(await labelled(page, "gold").getAttribute("aria-invalid"), "true");
    await click(page, "#step");
    assert.deepEqual(await running(page), ['go(Place(2), 0.25, cross, "<b>hi", 1, 1.5s)']);
    assert.equal(await labelled(page, "gold").inputValue(), "1");
  }));
