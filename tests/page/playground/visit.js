// Opens the playground that `playground/build` has written, from the disk, and works it.

import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { root, settled, texts, visit } from "../browser.js";

export const built = join(root, "target/playground");
export const address = pathToFileURL(join(built, "index.html")).href;

/** Of its blocks one holds, one is broken, and one assumes too much. */
export const WALKER = `condition raining
action stroll
action shelter

tree main { selector { while raining { shelter }; stroll } }

prove "it can stroll" { run main; possibly running(stroll) }

prove "it stays dry" {
  run main
  assume not failed(shelter)
  always not (raining and running(stroll))
}

prove "no weather" { run main; assume raining and not raining; always true }
`;

export const play = (use, options, hash = "") => visit(address + hash, use, options);

/** Does it, and waits for all the work that follows. */
export async function act(page, action) {
  await action;
  await settled(page);
}

export const click = (page, selector) => act(page, page.click(selector));
export const labelled = (page, label) => page.getByLabel(label, { exact: true });
export const pick = (page, title) => act(page, page.selectOption("#programs", { label: title }));
export const said = (page, id) => page.locator(`#${id}`).innerText();
export const running = (page) => texts(page, "#calls code");
export const debuggerIn = (page, tab) => page.frameLocator(`#${tab}-debugger iframe`);

/** The editor draws only what is in view, so these go through the view that it leaves on its element. */
export const textOf = (page) => page.$eval(".cm-content", (content) => content.cmTile.view.state.doc.toString());
export const setText = (page, insert) =>
  act(page, page.$eval(".cm-content", ({ cmTile: { view } }, insert) => view.dispatch({ changes: { from: 0, to: view.state.doc.length, insert } }), insert));

/** In place of what it has. In Firefox, Playwright's `fill` adds to a number. */
export async function typeInto(field, text) {
  await field.press("Control+a");
  await field.pressSequentially(text);
}

/** Each a name and its text, or its size. */
export async function drop(page, files) {
  await page.$eval(".cm-content", (target, files) => {
    const dataTransfer = new DataTransfer();
    for (const [name, contents] of Object.entries(files)) dataTransfer.items.add(new File([typeof contents === "number" ? " ".repeat(contents) : contents], name));
    target.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
  }, files);
  await settled(page);
}

export async function reload(page) {
  await page.reload();
  await settled(page);
}
