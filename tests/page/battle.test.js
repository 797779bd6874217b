// The replay of a battle: the field, the charts and the player.

import assert from "node:assert/strict";
import { test } from "node:test";
import { btc, clickSoldier, frameOf, lit, nodes, scrub, settled, team, texts, visit, write } from "./browser.js";

const report = JSON.parse(btc("run", "trees/fuzzy.bt", "--seed", "1", "--format", "json", "--replay", "paper.html"));
const updates = report.median_updates;

test("the replay begins with two full teams, and ends as the report says", () =>
  visit("paper.html", async (page) => {
    assert.equal(await page.textContent("#clock"), `Update 1 of ${updates} · 0.033 s`);
    assert.deepEqual((await texts(page, "#charts b")).slice(0, 2), ["● 30", "○ 30"]);
    assert.equal(await page.locator("#field .alive").count(), 60);
    await scrub(page, updates);
    const winner = report.teams.findIndex(({ wins }) => wins === 1);
    assert.match(await page.textContent("#summary"), new RegExp(`the ${["first", "second"][winner]} team wins`));
    assert.equal(await page.locator(`#field .alive .team-${1 - winner}`).count(), 0);
    const left = await page.locator("#field .alive").count();
    assert.equal((await texts(page, "#charts b"))[winner].slice(2), String(left));
    assert.notEqual(await page.locator("#field .hit").count(), 0);
    const percent = (team, name) => `${Math.round(report.teams[team].behaviors[name] * 100)}%`;
    const rows = Object.keys(report.teams[0].behaviors).map((name) => [percent(0, name), name.replace("_", " "), percent(1, name)]);
    assert.deepEqual(await texts(page, "#frequencies span"), rows.flat());
    assert.match(await page.textContent("#note"), /^halted when/);
  }));

test("one team is solid and the other hollow", () =>
  visit("paper.html", async (page) => {
    const isSolid = (shape) => getComputedStyle(shape).fill === getComputedStyle(shape).stroke;
    assert.deepEqual([await page.$eval("#field .body.team-0", isSolid), await page.$eval("#field .body.team-1", isSolid)], [true, false]);
  }));

test("keys and buttons step, play and pause", () =>
  visit("paper.html", async (page) => {
    await page.focus("#scrubber");
    for (const [key, frame] of [["ArrowLeft", 0], ["ArrowRight", 1], ["Shift+ArrowRight", 11], ["ArrowLeft", 10], ["End", updates], ["Home", 0]]) {
      await page.keyboard.press(key);
      assert.equal(await frameOf(page), frame, key);
    }
    for (const button of ["#forward", "#forward", "#back"]) await page.click(button);
    assert.equal(await frameOf(page), 1);
    await page.focus("#scrubber");
    await page.keyboard.press("Space");
    await page.waitForFunction(() => document.getElementById("scrubber").valueAsNumber > 5);
    await page.click("#play");
    assert.equal(await page.getAttribute("#play", "aria-pressed"), "false");
    await page.keyboard.press("+");
    assert.equal(await page.inputValue("#speed"), "2");
    await scrub(page, updates - 3);
    await page.focus("#tree");
    await page.keyboard.press("Space");
    await page.waitForSelector("#play[aria-pressed=false]");
    assert.equal(await frameOf(page), updates);
    await page.keyboard.press(",");
    await settled(page);
    assert.match(await page.inputValue("#choice"), /^Soldier\(59\) · magician/);
  }));

test("a click on a soldier shows its tree, and the decision that `btc eval` gives", () =>
  visit("paper.html", async (page) => {
    await clickSoldier(page, 45);
    assert.equal(await page.inputValue("#choice"), "Soldier(45) · archer · <attack-only>");
    assert.deepEqual((await texts(page, ".node .label")).map((label) => label.replace(/\d+/, "0")), ["main", "reactive sequence", "approach(nearest_enemy (Soldier(0)))", "strike(nearest_enemy (Soldier(0)))"]);
    await clickSoldier(page, 7);
    assert.equal(await page.inputValue("#choice"), "Soldier(7) · swordsman · trees/fuzzy.bt");
    await scrub(page, 20);
    const inputs = await page.$$eval(".input b", (values) => values.map(({ title }) => title));
    const explained = btc("eval", "trees/fuzzy.bt", `stance(${inputs})`, "--explain");
    const winner = await page.textContent(".call h3 b");
    assert(explained.includes(`result ${winner}: ${await page.textContent(".reason")}`), explained);
    assert.equal((await lit(page, "fired")).length, await page.locator(".rule").count());
    assert.match((await texts(page, ".rule"))[0], new RegExp(`^health is \\w+.*→ ${winner}[\\d.]+$`));
    assert((await nodes(page, "running")).includes(`while picked (${winner}) == ${winner} ✓`));
    assert((await lit(page, "running")).some((line) => line.startsWith(`while picked == ${winner}`)));
    assert((await texts(page, ".variable")).includes(`picked = ${winner} in main`));
  }));

test("a click on the strip jumps to where that behavior began", () =>
  visit("paper.html", async (page) => {
    const behavior = () => page.locator("#strips .legend").first().locator(".current").allTextContents();
    const changes = [];
    for (let count = 0; count < 2; count++) {
      await page.keyboard.press("]");
      changes.push(await frameOf(page));
    }
    await page.keyboard.press("Home");
    const strip = page.locator("#strips > svg").first();
    const middle = (changes[0] + changes[1]) / 2 / (updates + 1);
    await strip.click({ position: { x: middle * (await strip.boundingBox()).width, y: 5 } });
    assert.equal(await frameOf(page), changes[0]);
    const after = await behavior();
    await page.keyboard.press("ArrowLeft");
    assert.notDeepEqual(await behavior(), after);
    await page.keyboard.press("[");
    assert.equal(await frameOf(page), 0);
  }));

test("Space and End are left to the control that has the focus", () =>
  visit("paper.html", async (page) => {
    await page.focus("#forward");
    await page.keyboard.press("Space");
    assert.deepEqual([await frameOf(page), await page.getAttribute("#play", "aria-pressed")], [1, "false"]);
    await page.focus("#choice");
    await page.keyboard.press("End");
    await page.waitForFunction(() => location.hash.includes("agent=59"));
    await page.focus("#tree");
    await page.keyboard.press("End");
    assert.deepEqual([await frameOf(page), await page.locator(".node:last-child[aria-selected]").count()], [1, 1]);
  }));

test("the address keeps the tick, the soldier and the node, through a reload and Back", () =>
  visit("paper.html#agent=7&tick=21", async (page) => {
    const place = async () => [await frameOf(page), (await page.textContent("#clock")).split(" of")[0], (await page.inputValue("#choice")).split(" ")[0]];
    assert.deepEqual(await place(), [20, "Update 21", "Soldier(7)"]);
    await page.click(".node:has-text('priority')");
    for (const key of [".", "Shift+ArrowRight"]) await page.keyboard.press(key);
    await page.waitForFunction(() => location.hash.startsWith("#agent=8&tick=31&node="));
    await page.reload();
    await settled(page);
    assert.deepEqual([...(await place()), await page.textContent("[aria-selected] .label")], [30, "Update 31", "Soldier(8)", "priority"]);
    await page.evaluate(() => (location.hash = "#agent=2&tick=100"));
    await page.waitForFunction(() => document.getElementById("clock").textContent.startsWith("Update 100"));
    await page.evaluate(() => history.back());
    await page.waitForFunction(() => document.getElementById("clock").textContent.startsWith("Update 31"));
    assert.deepEqual(await place(), [30, "Update 31", "Soldier(8)"]);
  }));

test("a place that is yet to be kept does not write over a new address", () =>
  visit("paper.html#agent=7&tick=21", async (page) => {
    await page.evaluate(async () => {
      for (const key of ["ArrowRight", "ArrowRight"]) {
        document.body.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
        await new Promise(requestAnimationFrame);
      }
      location.hash = "#agent=2&tick=100";
      // As the timer may, before the page has heard of the change.
      dispatchEvent(new Event("beforeunload"));
    });
    assert.equal(await page.evaluate(() => location.hash), "#agent=2&tick=100");
  }));

test("the figures agree with the report, with the guards and with the clock", () => {
  // It lasts 65 updates, which at 4 a second lies halfway between two tenths.
  write("slow.toml", `updates_per_second = 4\nmax_updates = 65\n${team("first", 1)}${team("second", 1)}[swordsman]\nhealth = 10.5\n`);
  write("idle.bt", "tree main { wait }");
  const [, length] = btc("run", "idle.bt", "--vs", "idle.bt", "--scenario", "slow.toml", "--replay", "idle.html").match(/length (.*)/);
  return visit("idle.html", async (page) => {
    assert.equal(await page.textContent("#summary"), `Seed 0: a draw after ${length}`);
    assert.match(await page.textContent("#vitals"), /^health 10.19 of 10.5 /);
    assert.deepEqual(await texts(page, "#sides b"), ["● idle.bt (first)", "○ idle.bt (second)"]);
  });
});

test("a soldier is fallen from the update that the page names", () =>
  visit("paper.html#agent=45", async (page) => {
    await page.keyboard.press("End");
    const update = Number((await page.textContent("#vitals")).match(/^fallen since update (\d+)$/)[1]);
    for (const [frame, state, words] of [[update - 1, "fallen", /^fallen/], [update - 2, "alive", /takes its last hit$/]]) {
      await scrub(page, frame);
      assert.match(await page.textContent("#clock"), new RegExp(`^Update ${frame + 1} `));
      assert.equal(await page.getAttribute("[data-soldier='45']", "class"), state);
      assert.match(await page.textContent("#vitals"), words);
    }
  }));

test("clicks on one spot go through all who stand there", () => {
  write("huddle.bt", "import battle\ntree main { repeat { optional { approach(nearest_enemy) } } }");
  write("idle.bt", "tree main { wait }");
  write("huddle.toml", `max_updates = 900\n${team("first", 3)}${team("second", 1)}[swordsman]\nreach = [0.01, 0.01]\n`);
  btc("run", "huddle.bt", "--vs", "idle.bt", "--scenario", "huddle.toml", "--replay", "huddle.html");
  return visit("huddle.html#tick=900", async (page) => {
    const chosen = new Set();
    for (let click = 0; click < 4; click++) {
      await clickSoldier(page, 3);
      chosen.add(await page.inputValue("#choice"));
    }
    assert.equal(chosen.size, 4);
  });
});

test("the field can be enlarged and zoomed, its legend is whole, and a chart has axes and can be dragged along", () =>
  visit("paper.html", async (page) => {
    const legend = await texts(page, "#legend .legend > span");
    for (const name of ["fallen", "health", "its reach", "its target, or whom it flees"]) assert(legend.includes(name), name);
    const chart = page.locator(".plot").first();
    assert.deepEqual(await chart.locator("span").allTextContents(), ["0", "10", "20", "30", "0 s", "2 s", "4 s", "6 s", "8 s", "10 s"]);
    const { x, y, width } = await chart.boundingBox();
    await page.mouse.move(x + 5, y + 20);
    await page.mouse.down();
    await page.mouse.move(x + width / 2, y + 20);
    assert(Math.abs((await frameOf(page)) - updates / 2) < 3);
    await page.mouse.up();
    const ground = async () => (await page.locator(".ground").boundingBox()).width;
    const small = await ground();
    await page.click("#enlarge");
    const large = await ground();
    await page.keyboard.press("z");
    assert(large > 1.4 * small && (await ground()) > 1.9 * large, `${small} ${large}`);
  }));

test("at a phone's width nothing sticks out or overlaps", () =>
  visit("paper.html#agent=3&tick=70", async (page) => {
    assert((await page.evaluate(() => document.documentElement.scrollWidth)) <= 360);
    const boxes = await page.$$eval("section", (all) => all.map((it) => ({ ...it.getBoundingClientRect().toJSON(), spills: it.scrollWidth > it.clientWidth })));
    boxes.sort((a, b) => a.top - b.top).forEach((box, index) => assert(!box.spills && box.width > 320 && box.top >= (boxes[index - 1]?.bottom ?? 0)));
  }, { viewport: { width: 360, height: 740 } }));
