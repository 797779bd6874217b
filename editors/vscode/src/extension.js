// Keeps one `btc lsp` running for the window.

import { commands, env, window, workspace } from "vscode";
import { LanguageClient } from "vscode-languageclient/node";
import { faultOf, programOf } from "./program.js";

const SETTING = "btlang.path";
const RESTART = "btlang.restart";

// Other schemes, such as the old side of a diff, have no folder in which to find imports.
const documentSelector = ["file", "untitled"].map((scheme) => ({ scheme, language: "btlang" }));

/** @type {LanguageClient | undefined} */
let client;
/** Starts and stops take turns, so that two quick restarts leave one server. */
let turn = Promise.resolve();

/** @param {import("vscode").ExtensionContext} context */
export function activate(context) {
  const log = window.createOutputChannel("btlang", { log: true });
  /** @param {Error} error */
  const note = (error) => log.error(error);
  const restart = () => (turn = turn.then(stop).catch(note).then(() => start(log)).catch(note));
  context.subscriptions.push(
    log,
    commands.registerCommand(RESTART, restart),
    workspace.onDidChangeConfiguration((change) => change.affectsConfiguration(SETTING) && restart()),
  );
  restart();
}

/** @returns {Promise<void>} */
export function deactivate() {
  return turn.then(stop);
}

/** @param {import("vscode").LogOutputChannel} outputChannel */
async function start(outputChannel) {
  const program = programOf(workspace.getConfiguration().get(SETTING));
  const fault = await faultOf(program);
  if (fault) {
    outputChannel.error(fault);
    // Not awaited: a message that nobody closes must not hold up the next restart.
    complain(fault);
    return;
  }
  client = new LanguageClient("btlang", "btlang", program, { documentSelector, outputChannel });
  await client.start();
}

async function stop() {
  const old = client;
  client = undefined;
  if (old?.needsStop()) await old.dispose();
}

/** @param {string} fault */
async function complain(fault) {
  const [settings, again] = ["Open Settings", "Try Again"];
  const choice = await window.showErrorMessage(fault, settings, again);
  // A remote window lists a machine's settings only under that machine's tab.
  const open = env.remoteName ? "workbench.action.openRemoteSettings" : "workbench.action.openSettings";
  if (choice === settings) await commands.executeCommand(open, { query: SETTING });
  if (choice === again) await commands.executeCommand(RESTART);
}
