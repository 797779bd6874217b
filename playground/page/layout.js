// How much of a wide window the editor has.

import { byId } from "page/dom.js";

const divider = byId("divider");

/** @param {number} percent */
function share(percent) {
  divider.ariaValueNow = String(Math.round(Math.max(Number(divider.ariaValueMin), Math.min(percent, Number(divider.ariaValueMax)))));
  document.body.style.setProperty("--share", `${divider.ariaValueNow}%`);
}

divider.addEventListener("keydown", ({ key }) => share(Number(divider.ariaValueNow) + ({ ArrowLeft: -2, ArrowRight: 2 }[key] ?? 0)));
divider.addEventListener("pointerdown", (event) => {
  event.preventDefault();
  divider.setPointerCapture(event.pointerId);
});
divider.addEventListener("pointermove", ({ pointerId, clientX }) => divider.hasPointerCapture(pointerId) && share((clientX / innerWidth) * 100));
byId("widen").onclick = () => (byId("widen").ariaPressed = String(document.body.classList.toggle("wide")));
