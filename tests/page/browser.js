// Runs `btc` and a small game in a scratch folder, and opens pages in Chromium, or in Firefox with `BROWSER=firefox`.
//
// Playwright is held at 1.64, as later versions send commands that Firefox ESR does not know.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, existsSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { after } from "node:test";
import { pathToFileURL } from "node:url";
import { chromium, firefox } from "playwright-core";

export const root = resolve(import.meta.dirname, "../..");
const binary = resolve(process.env.INIT_CWD ?? ".", process.env.BTC ?? join(root, "target/debug/btc"));
const [kind, names, options] =
  process.env.BROWSER === "firefox" ? [firefox, ["firefox-esr", "firefox"], { channel: "moz-firefox" }] : [chromium, ["chromium"], {}];
const executablePath = process.env.PATH.split(delimiter).flatMap((path) => names.map((name) => join(path, name))).find(existsSync);
assert(executablePath, `there is no \`${names[0]}\` on PATH`);

export const folder = mkdtempSync(join(tmpdir(), "btc-page-"));
process.on("exit", () => rmSync(folder, { recursive: true }));
cpSync(join(root, "trees"), join(folder, "trees"), { recursive: true });

export const browser = await kind.launch({ executablePath, ...options });
const children = [];
after(() => {
  for (const child of children) child.kill("SIGKILL");
  return browser.close();
});

export const write = (name, contents) => writeFileSync(join(folder, name), contents);
export const btc = (...words) => execFileSync(binary, words, { cwd: folder, encoding: "utf8", stdio: "pipe" });

function start(program, words) {
  const child = spawn(program, words, { cwd: folder, stdio: ["pipe", "pipe", "ignore"] });
  children.push(child);
  const [lines, ended] = [createInterface({ input: child.stdout })[Symbol.asyncIterator](), once(child, "exit")];
  return { child, ended, line: async () => (await lines.next()).value };
}

/** See `game.rs`. */
export function game(...words) {
  const { child, ended, line } = start(join(root, "target/debug/examples/page-game"), words);
  const tell = (command) => {
    child.stdin.write(`${command}\n`);
    return line();
  };
  return { tell, ended, kill: () => child.kill("SIGKILL") && ended, finish: () => child.stdin.end() && ended };
}

export async function server(trace) {
  const { child, line } = start(binary, ["view", "--follow", trace]);
  return { address: (await line()).match(/http:\S+/)[0], stop: () => child.kill() };
}

/** Fails if the page logs anything, throws, opens a dialog or asks for any address but its own. */
export async function visit(name, use, options = {}) {
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 }, ...options });
  const isServed = name.startsWith("http:");
  const address = /^\w+:/.test(name) ? name : `${pathToFileURL(folder).href}/${name}`;
  const own = [address.split("#")[0].replace(/index\.html$/, ""), "data:", "about:", "blob:"];
  const faults = [];
  page.on("console", (message) => isServed && /connect/i.test(message.text()) || faults.push(message.text()));
  // Firefox logs that of a worker which is ended in the middle of WebAssembly.
  page.on("pageerror", ({ stack }) => stack.startsWith("uncaught exception: undefined") || faults.push(stack));
  page.on("dialog", (dialog) => faults.push(dialog.message()));
  page.on("request", (request) => own.some((start) => request.url().startsWith(start)) || faults.push(request.url()));
  try {
    await page.goto(address);
    await settled(page);
    await use(page);
  } finally {
    await page.close();
    assert.deepEqual(faults, []);
  }
}

export const settled = (page) => page.waitForSelector("body[aria-busy=false]");
export const texts = (page, selector) => page.locator(selector).allTextContents();
export const frameOf = async (page) => Number(await page.inputValue("#scrubber"));
export const nodes = (page, status) => texts(page, `.node:not(.arm)[data-status="${status}"] .label`);
export const team = (name, swordsmen) => `[${name}_team]\nswordsmen = ${swordsmen}\narchers = 0\nmagicians = 0\n`;

/** It leaves the focus where it is. */
export const scrub = (page, frame) =>
  page.$eval("#scrubber", (scrubber, frame) => Object.assign(scrubber, { value: frame }).dispatchEvent(new Event("input")), frame);

/** For each line, its text that is lit so. */
export const lit = (page, status) =>
  page.$$eval(`.line:has([data-status="${status}"])`, (lines, status) =>
    lines.map((line) => [...line.querySelectorAll(`[data-status="${status}"]`)].map((span) => span.textContent).join("")), status);

/** Chooses the first node with this text, and gives the lines of what is said of it. */
export async function why(page, text) {
  await page.locator(".node").filter({ hasText: text }).first().click();
  return texts(page, "#why .entry:first-child > :is(p, button), #why .entry:first-child .scores > button");
}

export async function clickSoldier(page, soldier) {
  const { x, y, width, height } = await page.locator(`[data-soldier="${soldier}"] .body`).boundingBox();
  await page.mouse.click(x + width / 2, y + height / 2);
  await settled(page);
}
