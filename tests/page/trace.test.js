// From a game's recorder to the page, as a file and while the game runs.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { btc, frameOf, game, lit, nodes, root, scrub, server, texts, visit, why, write } from "./browser.js";

const trace = join(root, "tests/formats/version-1.trace");
const LEAVES = "input stamina: float\naction run\naction rest\naction crash\n";
write("guard.bt", `${LEAVES}tree main { priority { while stamina < 0 { crash }; while stamina > 20 { run }; rest } }`);
write("edited.bt", `${LEAVES}tree main { priority { while stamina < 0 { crash }; while stamina > 20 { wait 9s }; rest } }`);

const clock = (page, start) => page.waitForFunction((start) => document.getElementById("clock").textContent.startsWith(start), start);
const summary = (page, words) => page.waitForFunction((words) => document.getElementById("summary").textContent.includes(words), words);

test("a trace of the first release has no field, follows a reload, and has the reasons that need no values", () => {
  btc("view", trace, "-o", "trace.html");
  return visit("trace.html", async (page) => {
    assert(await page.isHidden("#field") && await page.isHidden("#warning"));
    assert.equal(await page.textContent("#clock"), "Tick 1 of 6 · 1 s");
    assert.deepEqual(await texts(page, ".variable"), ["laps = 0 → 2", "length = 2 in lap(2)"]);
    assert.deepEqual(await texts(page, ".input .legend > span"), ["young 0.75", "old 0.25"]);
    assert.deepEqual(await lit(page, "succeeded"), ["laps += length"]);
    await page.keyboard.press("]");
    assert.deepEqual(await nodes(page, "halted"), ["lap(2)", "wait"]);
    assert.deepEqual(await nodes(page, "failed"), ["main", "match pace(now / 1s)", "fail"]);
    assert.deepEqual(await texts(page, ".rule.agrees span"), ["if age is old then slow", "→ slow", "0.75"]);
    assert.deepEqual(await texts(page, "#why .halt > p"), ["match pace(now / 1s) halted it."]);
    await scrub(page, 4);
    assert.equal(await page.textContent("#note"), "version 2 of 2");
    assert.match(await page.textContent("#source"), /slow => wait/);
    assert.deepEqual(await texts(page, ".input .legend > span"), ["old 1"]);
    assert.deepEqual(await texts(page, ".clamped"), ["above the scale, so taken as 4"]);
  });
});

test("a trace that was cut short shows its whole ticks, and says so", () => {
  write("cut.trace", readFileSync(trace).subarray(0, -10));
  btc("view", "cut.trace", "-o", "cut.html");
  return visit("cut.html", async (page) => {
    await page.keyboard.press("End");
    assert.equal(await page.textContent("#clock"), "Tick 5 of 5 · 5 s");
    assert.match(await page.innerText("#warning"), /cut short or damaged after 5 ticks/);
  });
});

test("a reload that halts is a step of its own, and the chosen node lasts through it", async () => {
  const guard = game("guard.bt", "reload.trace");
  for (const command of ["tick 50 50", "reload edited.bt", "tick 50 19.96"]) await guard.tell(command);
  await guard.finish();
  btc("view", "reload.trace", "-o", "reload.html");
  await visit("reload.html#tick=3", async (page) => {
    assert(await page.isHidden("#warning"));
    assert.equal(await page.textContent("#note"), "version 1 of 2 · a reload halts a part");
    assert.deepEqual(await why(page, "run"), ["A reload halted it, since it cannot go on in the edited program."]);
    await why(page, "> 20");
    await scrub(page, 4);
    assert.equal(await page.textContent("#note"), "version 2 of 2");
    assert.equal(await page.textContent("#why h3 .code"), "while stamina (19.96) > 20 ✗");
    assert.deepEqual(await nodes(page, "halted"), ["wait 9s"]);
  });
});

test("the tick that a panic interrupted shows what was under way", async () => {
  const guard = game("guard.bt", "panic.trace", "100");
  await guard.tell("tick 50 -1");
  assert.deepEqual(await guard.ended, [101, null]);
  btc("view", "panic.trace", "-o", "panic.html");
  await visit("panic.html#tick=2", async (page) => {
    assert.deepEqual(await nodes(page, "unfinished"), ["while stamina (-1) < 0 ✓", "crash"]);
  });
});

for (const ending of ["exit", "abort", "kill"]) {
  test(`a game that keeps its last ticks leaves them after \`${ending}\``, async () => {
    const guard = game("guard.bt", "ring.trace", "300");
    await guard.tell(`tick ${Array.from({ length: 5000 }, (_, index) => index + 1).join(" ")}`);
    await (ending === "kill" ? guard.kill() : guard.tell(ending));
    btc("view", "ring.trace", "-o", "ring.html");
    await visit("ring.html", async (page) => {
      assert.equal(await page.textContent("#clock"), "Tick 4,701 of 5,000 · 470.1 s");
      assert.match(await page.textContent("#warning"), /its game was killed/);
      await page.keyboard.press("End");
      assert((await nodes(page, "running")).includes("while stamina (5000) > 20 ✓"));
    });
  });
}

test("a followed game can be paused, looked back on, and stopped at a node's next start or halt", async () => {
  const { address, stop } = await server("live.trace");
  await visit(address, async (page) => {
    await summary(page, "Waiting for the game's first tick");
    let guard = game("guard.bt", "live.trace", "100");
    await guard.tell("tick 50 51");
    await clock(page, "Tick 2 of 2");
    await page.keyboard.press("ArrowLeft");
    await guard.tell("tick 52");
    await clock(page, "Tick 1 of 3");
    assert((await nodes(page, "running")).includes("while stamina (50) > 20 ✓"));

    await why(page, "rest");
    await page.click("#next-start");
    await summary(page, "Waiting for the next start of rest");
    await guard.tell("tick 53 5 6 7");
    await clock(page, "Tick 5 of 7");
    await page.click("#next-halt");
    for (const command of ["reload edited.bt", "tick 8 60 61"]) await guard.tell(command);
    await clock(page, "Tick 9 of 10");
    assert.match(await page.textContent("#why .because"), /^priority halted it: while stamina > 20 comes before it/);

    // A guard halts its body, and is not halted itself.
    await why(page, "> 20");
    await page.click("#next-halt");
    await guard.tell("tick 62 3 4");
    await clock(page, "Tick 12 of 13");
    await page.keyboard.press("Escape");
    await scrub(page, 8);

    // What is being looked at outlasts its game.
    await guard.kill();
    guard = game("guard.bt", "live.trace");
    await guard.tell("tick 70");
    await summary(page, "The game has started again");
    assert.equal(await frameOf(page), 8);
    await page.click("#live");
    await clock(page, "Tick 1 of 1");
    await guard.finish();
    await summary(page, "The recording has ended");
    stop();
    await summary(page, "btc view has ended");
  });
});

test("a trace of 100,000 ticks opens at any of them, and its page grows no larger for it", async () => {
  const guard = game("guard.bt", "long.trace");
  await guard.tell(`tick ${Array.from({ length: 100_000 }, (_, index) => (index % 2 ? 5 : 21 + index)).join(" ")}`);
  await guard.finish();
  btc("view", "long.trace", "-o", "long.html");
  await visit("long.html#tick=77777", async (page) => {
    assert((await nodes(page, "running")).includes("while stamina (77797) > 20 ✓"));
    // What the browser draws anew with each step.
    assert((await page.$eval("#strips", (strips) => new XMLSerializer().serializeToString(strips).length)) < 100_000);
    assert((await page.locator("body *").count()) < 500);
  });
});
