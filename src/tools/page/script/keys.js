// The page's own keys, which give way to those of the control that has the focus.

const SCROLLING = [" ", "Home", "End"];

/** @param {Record<string, (stride: number) => void>} actions By key, in lower case. The stride is ten with Shift. */
export function bindKeys(actions) {
  addEventListener("keydown", (event) => {
    const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
    // Some keyboards need Alt, or Ctrl and Alt, for a bracket.
    const isShortcut = (event.ctrlKey || event.metaKey || event.altKey) && !(event.altKey && "[]".includes(key));
    if (isShortcut || event.defaultPrevented || !Object.hasOwn(actions, key) || belongsTo(event.target, key)) return;
    event.preventDefault();
    actions[key](event.shiftKey ? 10 : 1);
  });
}

/** @param {EventTarget | null} control @param {string} key */
function belongsTo(control, key) {
  if (control instanceof HTMLSelectElement) return /^[ \w]$|^Arrow|^Home$|^End$|^Escape$/.test(key);
  if (control instanceof HTMLButtonElement) return key === " ";
  // A panel gets the focus from a click too, and then the reader does not mean to scroll it by key.
  const isPanel = control instanceof HTMLElement && control.matches(".scrolls:not(#tree)") && control === tabbedTo;
  return isPanel && SCROLLING.includes(key);
}

/** @type {EventTarget | null} */
let tabbedTo = null;
addEventListener("focusin", ({ target }) => (tabbedTo = target instanceof Element && target.matches(":focus-visible") ? target : null));
