// The tab that runs the main file's tests.

import { byId, fill, say } from "page/dom.js";
import { Engine } from "./engine.js";
import { showDebugger } from "./frame.js";
import { message, refusal } from "./messages.js";
import * as workspace from "./workspace.js";

const engine = new Engine();

function clear() {
  say("tests-verdict", "");
  fill(byId("tests-status"), []);
  showDebugger("tests-debugger", null);
}

/** @type {Tab} */
export const tests = {
  async refresh() {
    try {
      const { passed, failed, problems, page } = await engine.askInstead("test", { project: workspace.project });
      const none = `\`${workspace.project.main}\` has no \`test\` block; write one, or use “Save as test” in the sandbox`;
      say("tests-verdict", `${passed} passed, ${failed} failed`);
      byId("tests-verdict").className = failed > 0 ? "bad" : passed > 0 ? "good" : "";
      fill(byId("tests-status"), message(passed + failed === 0 ? none : page ? "" : "they have too many steps for the debugger", problems));
      showDebugger("tests-debugger", page);
    } catch (error) {
      clear();
      fill(byId("tests-status"), refusal(error));
    }
  },
  clear() {
    engine.abandon();
    clear();
  },
};

byId("run-tests").onclick = () => tests.refresh();
