// From a keystroke to its diagnostics on the screen: `npm run bench-playground`, with `BTC` set to a release build.

import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { btc, root, settled, write } from "../browser.js";
import { play, setText } from "./visit.js";

const KEYSTROKES = 60;
const sorted = (times) => times.toSorted((a, b) => a - b);
const median = (times) => sorted(times)[times.length >> 1];

/** Copies of a bundled file, each with names of its own, to at least 500 lines. */
function repeated(file) {
  const original = readFileSync(join(root, "trees", file), "utf8");
  const declared = original.matchAll(/^(?:tree|rules|scale|enum|const|let|var|setting|input|condition|action|event) (\w+)/gm);
  const members = [...original.matchAll(/^enum \w+ \{([^}]*)/gm)].flatMap(([, list]) => list.match(/\w+/g));
  const names = new RegExp(`\\b(${[...declared].map(([, name]) => name).concat(members.filter((name) => name !== "running")).join("|")})\\b`, "g");
  let text = original;
  for (let copy = 2; text.split("\n").length < 500; copy++) text += `\n${original.replace(/^import .*/gm, "").replace(names, `$1_${copy}`)}`;
  return `${text}\ntree typed { wait 1s`;
}

function timeOf(run) {
  const start = performance.now();
  run();
  return performance.now() - start;
}

for (const file of ["boss.bt", "fuzzy.bt"]) {
  test(file, () =>
    play(async (page) => {
      const text = `${repeated(file)} }`;
      write("long.bt", text);
      await setText(page, text);
      await page.click(".cm-content");
      for (const key of ["Control+End", "ArrowLeft", "ArrowLeft"]) await page.keyboard.press(key);
      await page.evaluate(() => {
        const verdict = document.getElementById("verdict");
        addEventListener("keydown", ({ timeStamp }) => {
          window.taken = new Promise((done) => {
            const painted = () => requestAnimationFrame(() => setTimeout(() => done([performance.now() - timeStamp, verdict.textContent])));
            new MutationObserver((_, observer) => observer.disconnect() ?? painted()).observe(verdict, { childList: true });
          });
        }, { capture: true });
      });
      const times = [];
      for (let stroke = 0; stroke < KEYSTROKES; stroke++) {
        // One makes a wrong unit, which leaves the whole file to be checked, and the next mends it.
        await page.keyboard.press(stroke % 2 ? "Backspace" : "x");
        const [time, verdict] = await page.evaluate(() => window.taken);
        if (verdict.includes("error") === (stroke % 2 === 1)) throw new Error(`stroke ${stroke} gave "${verdict}"`);
        times.push(time);
        await settled(page);
      }
      const native = median(Array.from({ length: 21 }, () => timeOf(() => btc("check", "long.bt")) - timeOf(() => execFileSync("true"))));
      const figures = [median(times), sorted(times).at(-1), times[0]].map((time) => time.toFixed(0));
      console.log(`${text.split("\n").length} lines: median ${figures[0]} ms, worst ${figures[1]}, first ${figures[2]}; ${(median(times) / native).toFixed(1)} times \`btc check\``);
    }));
}
