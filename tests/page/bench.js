// How quickly the page answers: `npm run bench`, with `BTC` set to a release build.

import { test } from "node:test";
import { btc, game, server, visit, write } from "./browser.js";

write("guard.bt", "input stamina: float\naction run\naction rest\ntree main { priority { while stamina > 20 { timeout 9s { run } }; rest } }");
const median = (times) => times.toSorted((a, b) => a - b)[times.length >> 1];

/** Milliseconds from a move of the scrubber to the frame after the one that shows it. */
async function scrubbing(page) {
  const times = await page.$eval("#scrubber", async (scrubber) => {
    const times = [];
    for (let move = 0; move < 200; move++) {
      await new Promise(requestAnimationFrame);
      const start = performance.now();
      Object.assign(scrubber, { value: (move * 7919) % scrubber.max }).dispatchEvent(new Event("input"));
      await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
      times.push(performance.now() - start);
    }
    return times;
  });
  return median(times);
}

test("scrubbing", async () => {
  const results = [];
  for (const ticks of [100, 100_000]) {
    const guard = game("guard.bt", "long.trace");
    await guard.tell(`tick ${Array.from({ length: ticks }, (_, index) => (index % 3 ? 21 + index / 7 : 5)).join(" ")}`);
    await guard.finish();
    btc("view", "long.trace", "-o", "long.html");
    const start = performance.now();
    await visit("long.html", async (page) => {
      const opening = performance.now() - start;
      results.push(await scrubbing(page));
      console.log(`${ticks} ticks: opens in ${opening.toFixed(0)} ms, and a move takes ${results.at(-1).toFixed(1)} ms`);
    });
  }
  console.log(`a move among 100,000 ticks, against one among 100: ${(results[1] / results[0]).toFixed(2)}`);
});

test("following", async () => {
  const [guard, { address }] = [game("guard.bt", "live.trace", "20000"), await server("live.trace")];
  await guard.tell(`tick ${Array.from({ length: 20_000 }, (_, index) => index % 40).join(" ")}`);
  await visit(address, async (page) => {
    const times = [];
    for (let tick = 20_001; tick <= 20_050; tick++) {
      const start = performance.now();
      await guard.tell("tick 50");
      await page.waitForFunction((words) => document.getElementById("clock").textContent.startsWith(words), `Tick ${tick.toLocaleString("en")}`);
      times.push(performance.now() - start);
    }
    console.log(`from a tick to the page, with a full history: median ${median(times).toFixed(0)} ms, worst ${Math.max(...times).toFixed(0)} ms`);
  });
});
