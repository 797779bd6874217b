import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { crc32 } from "node:zlib";
import { browser, btc, clickSoldier, folder, root, scrub, settled, visit } from "./browser.js";

after(() => browser.close());

const report = JSON.parse(btc("run", "trees/fuzzy.bt", "--seed", "1", "--format", "json", "--replay", "paper.html"));
const updates = report.median_updates;
const trace = join(root, "tests/formats/version-1.trace");

const write = (name, contents) => writeFileSync(join(folder, name), contents);
const texts = (page, selector) => page.locator(selector).allTextContents();
const frameOf = async (page) => Number(await page.inputValue("#scrubber"));
const nodes = (page, status) => texts(page, `.node:not(.arm)[data-status="${status}"] .label`);
/** For each line, its text that is lit so. */
const lit = (page, status) =>
  page.$$eval(`.line:has([data-status="${status}"])`, (lines, status) =>
    lines.map((line) => [...line.querySelectorAll(`[data-status="${status}"]`)].map((span) => span.textContent).join("")), status);
const team = (name, swordsmen) => `[${name}_team]\nswordsmen = ${swordsmen}\narchers = 0\nmagicians = 0\n`;

test("the replay begins with two full teams, and ends as the report says", () =>
  visit("paper.html", async (page) => {
    assert.equal(await page.textContent("#clock"), `Update 1 of ${updates} · 0.00 s`);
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

test("keys and buttons step, play and pause, whatever has the focus", () =>
  visit("paper.html", async (page) => {
    await page.focus("#scrubber");
    for (const [key, frame] of [["ArrowLeft", 0], ["ArrowRight", 1], ["Shift+ArrowRight", 11], ["ArrowLeft", 10], ["End", updates], ["Home", 0]]) {
      await page.keyboard.press(key);
      assert.equal(await frameOf(page), frame, key);
    }
    for (const button of ["#forward", "#forward", "#back"]) await page.click(button);
    assert.equal(await frameOf(page), 1);
    await page.keyboard.press("Space");
    await page.waitForFunction(() => document.getElementById("scrubber").valueAsNumber > 5);
    await page.click("#play");
    assert.equal(await page.getAttribute("#play", "aria-pressed"), "false");
    await page.keyboard.press("+");
    assert.equal(await page.inputValue("#speed"), "2");
    await scrub(page, updates - 3);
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
    assert.deepEqual(await texts(page, ".node .label"), ["main", "reactive sequence", "approach(nearest_enemy)", "strike(nearest_enemy)"]);
    await clickSoldier(page, 7);
    assert.equal(await page.inputValue("#choice"), "Soldier(7) · swordsman · trees/fuzzy.bt");
    await scrub(page, 20);
    const inputs = await page.$$eval(".input b", (values) => values.map(({ title }) => title));
    const explained = btc("eval", "trees/fuzzy.bt", `stance(${inputs})`, "--explain");
    const winner = await page.textContent(".call h3 b");
    assert(explained.includes(`result ${winner}: ${await page.textContent(".reason")}`), explained);
    assert.equal((await lit(page, "fired")).length, await page.locator(".rule").count());
    assert.match((await texts(page, ".rule"))[0], new RegExp(`^health \\w+.*→ ${winner}[\\d.]+$`));
    assert((await nodes(page, "running")).includes(`while picked == ${winner}`));
    assert((await lit(page, "running")).some((line) => line.startsWith(`while picked == ${winner}`)));
    assert((await texts(page, ".variable")).includes(`picked = ${winner} in main`));
  }));

test("the curves give the degrees that the engine does, for every shape", async () => {
  const shapes = ["triangle(0, 5, 9)", "rising(1, 8)", "smooth_rising(2, 7)", "smooth_falling(1, 9)", "gaussian(5, 2)", "bell(6, 2, 3)", "sigmoid(4, 2)"];
  write("shapes.bt", `scale S 0 .. 10 {\n${shapes.map((shape, index) => `t${index} = ${shape}`).join("\n")}\n}
    rules r(x: S) -> bool {\n${shapes.map((_, index) => `if x is t${index} then true`).join("\n")}\nelse false\n}
    tree main { if r(3.3) { wait } }`);
  write("duel.toml", `max_updates = 5\n${team("first", 1)}${team("second", 1)}`);
  btc("run", "shapes.bt", "--scenario", "duel.toml", "--replay", "shapes.html");
  await visit("shapes.html", async (page) => {
    const rules = (await texts(page, ".rule")).map((rule) => rule.replace(/if x is (\w+) then true→ true/, "$1 "));
    assert.equal(rules.length, shapes.length);
    assert.deepEqual(await texts(page, ".input .legend span"), rules.sort());
  });
});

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

test("a trace has no field, and follows a reload", () => {
  btc("view", trace, "-o", "trace.html");
  return visit("trace.html", async (page) => {
    assert(await page.isHidden("#field") && await page.isHidden("#warning"));
    assert.equal(await page.textContent("#clock"), "Tick 1 of 6 · 1 s");
    assert.deepEqual(await texts(page, ".variable"), ["laps = 0 → 2", "length = 2 in lap(2)"]);
    assert.deepEqual(await texts(page, ".input .legend span"), ["young 0.75", "old 0.25"]);
    assert.deepEqual(await lit(page, "succeeded"), ["laps += length"]);
    await page.keyboard.press("]");
    assert.deepEqual(await nodes(page, "halted"), ["lap(2)", "wait"]);
    assert.deepEqual(await nodes(page, "failed"), ["main", "match pace(now / 1s)", "fail"]);
    assert.deepEqual(await texts(page, ".rule.agrees span"), ["if age is old then slow", "→ slow", "0.75"]);
    await scrub(page, 4);
    assert.equal(await page.textContent("#note"), "version 2 of 2");
    assert.match(await page.textContent("#source"), /slow => wait/);
    assert.deepEqual(await texts(page, ".input .legend span"), ["old 1"]);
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

test("the tick that a panic interrupted shows what was under way", () => {
  const sample = readFileSync(trace);
  const program = sample.subarray(0, 16 + sample.readUInt32LE(8));
  // A tick, at time 0, with no variables and two steps: nodes 0 and 2 are entered.
  const tick = Buffer.from([1, 0, 0, 2, 0, 0, 0, 2]);
  write("panic.trace", Buffer.concat([program, Buffer.from(Uint32Array.of(tick.length, crc32(tick)).buffer), tick]));
  btc("view", "panic.trace", "-o", "panic.html");
  return visit("panic.html", async (page) => {
    assert.deepEqual(await nodes(page, "unfinished"), ["main", "match pace(now / 1s)"]);
  });
});

test("markup stays text, and the right letters light up after any others", () => {
  const markup = "</script><script>alert(1)</script> ' &amp; --> <!-- <img src=x> IMPORTS é 日本 🙂";
  const lines = [`// ${markup} "`, "import battle", `tree main { var motto = ""`, `motto = "${markup} \\""; defend } // 🙂`];
  const name = `<b>"a" &amp; 'é' -->.bt`;
  write(name, `\ufeff${lines.join("\r\n")}`);
  write("duel.toml", `max_updates = 5\n${team("first", 1)}${team("second", 1)}`);
  btc("run", name, "--scenario", "duel.toml", "--replay", "markup.html");
  return visit("markup.html", async (page) => {
    assert.equal(await page.title(), `${name} against <attack-only>`);
    assert.deepEqual(await texts(page, "#source h3"), [name]);
    assert.deepEqual(await texts(page, ".line"), lines);
    assert.deepEqual(await texts(page, ".variable"), [`motto = "" → "${markup} \\"" in main`]);
    assert.deepEqual(await lit(page, "succeeded"), [`motto = "${markup} \\""`]);
    assert.deepEqual(await lit(page, "running"), ["main", "defend"]);
    assert.deepEqual([await page.locator("img").count(), await page.locator("script").count()], [0, 3]);
  });
});

test("the source shows the compiler's keywords, but not in names, strings or comments", () => {
  write("words.bt", `import battle
    scale Level 0 .. 1 { low, high }
    rules bold(level: Level) -> bool with and: min { if level is very high then true weight 0.5; else false }
    tree run(live waiting: bool) { var motto = "wait"; waiting } // wait
    tree main { match bold(1) margin 0.1 { _ => run(true) } }`);
  btc("run", "words.bt", "--replay", "words.html");
  return visit("words.html", async (page) => {
    assert.equal(
      (await texts(page, "#source .keyword")).join(" "),
      "import scale rules with and if is very then true weight else false tree live var tree match margin true",
    );
  });
});

test("labels name their nodes in the tree and the strip, and stay text", () => {
  write("labels.bt", `import battle
    tree main {
      match 1 {
        /// Hold <b>out</b>
        _ => {
          succeed
          /// Shield up
          defend
        }
      }
    }`);
  write("duel.toml", `max_updates = 5\n${team("first", 1)}${team("second", 1)}`);
  btc("run", "labels.bt", "--scenario", "duel.toml", "--replay", "labels.html");
  return visit("labels.html", async (page) => {
    assert.deepEqual(await texts(page, ".node .label"), ["main", "match 1", "Hold <b>out</b> _", "succeed", "Shield up defend"]);
    assert.equal((await texts(page, "#strips .legend .current")).at(-1), "Shield up");
    assert.deepEqual(await lit(page, "running"), ["main", "match 1", "defend"]);
  });
});

test("waiting events, kept locals, bound names and a loop's rounds are shown", () => {
  write("loops.bt", `import battle
    event heard(loudness: int) keep 20
    tree count { keep var calls = 0; calls += 1 }
    tree main {
      for n in [${Array.from({ length: 15 }, (_, index) => index + 1)}] { send heard(n) }
      count
      repeat { on heard(loudness) { loudness > 0 } }
    }`);
  write("duel.toml", `max_updates = 16\n${team("first", 1)}${team("second", 1)}`);
  btc("run", "loops.bt", "--scenario", "duel.toml", "--replay", "loops.html");
  return visit("loops.html", async (page) => {
    const [waiting, calls, n, loudness] = await texts(page, ".variable");
    assert.match(waiting, /^waiting: none → heard\(2\), heard\(3\), .*heard\(9\) and 6 more$/);
    assert.deepEqual([calls, loudness], ["calls = 0 → 1 in count", "loudness = 1 in on heard(loudness)"]);
    assert.match(n, /^n = 1 → 2 → 3 → 4 → 5 → 6 → \(3 more\) → 10 → 11 → 12 → 13 → 14 → 15 in for n/);
    assert.deepEqual(await texts(page, ".node:has-text('send heard') b"), ["15×", "✓ succeeded"]);
    assert.equal((await texts(page, "#source .keyword")).join(" "), "import event keep tree keep var tree for in send repeat on");
    await scrub(page, 14);
    assert.deepEqual((await texts(page, ".variable")).slice(0, 2), ["waiting: heard(15) → none", "calls = 1 in count"]);
  });
});

test("a tree of `std` is one row, and the page follows the author's own nodes", () => {
  write("every.bt", "import battle\nimport std\ntree main { race { every(1s) { succeed }; defend } }");
  write("duel.toml", `max_updates = 5\n${team("first", 1)}${team("second", 1)}`);
  btc("run", "every.bt", "--scenario", "duel.toml", "--replay", "every.html");
  return visit("every.html", async (page) => {
    assert.deepEqual(await texts(page, ".node .label"), ["main", "race", "every(1s)", "succeed", "defend"]);
    assert.equal((await texts(page, "#strips .legend .current")).at(-1), "defend + every(1s)");
  });
});

test("a branch that is stopping, and the action that waits for it, are shown as that", () => {
  write("slow.bt", `import battle
    tree main {
      priority {
        while now > 300ms { approach(nearest_enemy) }
        do { wait } finally within 1s { repeat { defend } }
      }
    }`);
  write("duel.toml", `max_updates = 12\n${team("first", 1)}${team("second", 1)}`);
  btc("run", "slow.bt", "--scenario", "duel.toml", "--replay", "slow.html");
  return visit("slow.html", async (page) => {
    let frame = 0;
    while (frame < 12 && (await lit(page, "held back")).length === 0) await scrub(page, ++frame);
    assert.deepEqual([await lit(page, "held back"), await lit(page, "stopping")], [["approach(nearest_enemy)"], ["do"]]);
    assert.deepEqual(await texts(page, ".node:has-text('approach') b"), ["‖ held back"]);
    assert.deepEqual(await texts(page, ".node:has-text('finally within 1s') b"), ["▶ running"]);
  });
});

test("a phone needs no scrolling sideways", () =>
  visit("paper.html", async (page) => {
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
  }, { viewport: { width: 360, height: 740 } }));
