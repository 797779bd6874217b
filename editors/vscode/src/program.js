// Finds the `btc` that the settings name, and tells whether it can serve.

import { execFile } from "node:child_process";
import { homedir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";

const INSTALL = 'run "cargo install --locked --path ." in a clone of the btlang repository';

/** @typedef {{ command: string, args: string[], options: { cwd: string } }} Program */

/**
 * @param {unknown} setting The value of `btlang.path`.
 * @returns {Program}
 */
export function programOf(setting) {
  const path = (typeof setting === "string" && setting.trim()) || "btc";
  const command = /^~[/\\]/.test(path) ? join(homedir(), path.slice(2)) : path;
  // Not the workspace: a relative path, and on Windows a bare name too, would find a program there.
  return { command, args: ["lsp"], options: { cwd: homedir() } };
}

/**
 * Why the program cannot serve and what to do about it, or nothing if it can.
 * @param {Program} program
 * @param {number} timeout In milliseconds.
 * @returns {Promise<string | undefined>}
 */
export async function faultOf({ command, args, options }, timeout = 10_000) {
  const choose = "set btlang.path to the full path of btc";
  try {
    const { stdout } = await promisify(execFile)(command, [...args, "--help"], { ...options, timeout });
    if (/\blsp\b/.test(stdout)) return undefined;
  } catch (error) {
    const { code, killed } = /** @type {import("node:child_process").ExecFileException} */ (error);
    if (code === "ENOENT") return `"${command}" was not found. To install it, ${INSTALL}. If you have it, ${choose}.`;
    if (killed) return `"${command}" did not answer in time. Try again, or ${choose}.`;
    // A number is the program's own exit status.
    if (typeof code === "string") return `"${command}" cannot be run (${code}). Please ${choose}.`;
  }
  return `"${command}" is not a btc with a language server. To update it, ${INSTALL}. Or ${choose}.`;
}
