// Runs `btc` in a scratch folder, and opens its pages in Chromium.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { cpSync, existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

export const root = resolve(import.meta.dirname, "../..");
const binary = resolve(process.env.INIT_CWD ?? ".", process.env.BTC ?? join(root, "target/debug/btc"));
const executablePath = process.env.PATH.split(delimiter).map((path) => join(path, "chromium")).find(existsSync);
assert(executablePath, "there is no `chromium` on PATH");

export const folder = mkdtempSync(join(tmpdir(), "btc-page-"));
process.on("exit", () => rmSync(folder, { recursive: true }));
cpSync(join(root, "trees"), join(folder, "trees"), { recursive: true });

export const btc = (...words) => execFileSync(binary, words, { cwd: folder, encoding: "utf8", stdio: "pipe" });
export const browser = await chromium.launch({ executablePath });

/** Fails if the page logs anything, throws, opens a dialog or asks for any address but its own. */
export async function visit(name, use, options = {}) {
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 }, offline: true, ...options });
  const address = pathToFileURL(join(folder, name)).href;
  const faults = [];
  page.on("console", (message) => faults.push(message.text()));
  page.on("pageerror", (error) => faults.push(error.stack));
  page.on("dialog", (dialog) => faults.push(dialog.message()));
  page.on("request", (request) => request.url() === address || faults.push(request.url()));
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
export const scrub = (page, frame) => page.locator("#scrubber").fill(String(frame));

export async function clickSoldier(page, soldier) {
  const { x, y, width, height } = await page.locator(`[data-soldier="${soldier}"] .body`).boundingBox();
  await page.mouse.click(x + width / 2, y + height / 2);
  await settled(page);
}
