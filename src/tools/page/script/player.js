// The current frame, and the controls that move it.

import { byId } from "page/dom.js";

export class Player {
  frame = 0;
  /** The pending animation frame, while it plays. */
  #request = 0;
  #scrubber = /** @type {HTMLInputElement} */ (byId("scrubber"));
  #speed = /** @type {HTMLSelectElement} */ (byId("speed"));

  /** @param {number} last @param {number} rate Frames a second. @param {() => void} draw */
  constructor(last, rate, draw) {
    this.last = last;
    this.rate = rate;
    this.draw = draw;
    this.#scrubber.max = String(last);
    this.#scrubber.oninput = () => this.seek(this.#scrubber.valueAsNumber);
    byId("play").onclick = () => this.toggle();
    byId("back").onclick = () => this.seek(this.frame - 1);
    byId("forward").onclick = () => this.seek(this.frame + 1);
  }

  /** Pauses there. @param {number} frame */
  seek(frame) {
    this.#pause();
    this.#show(frame);
  }

  toggle() {
    if (this.#request) return this.#pause();
    let position = this.frame === this.last ? 0 : this.frame;
    let before = performance.now();
    const advance = () => {
      const now = performance.now();
      // A hidden tab gets no frames, and must not leap ahead when it is shown again.
      position += (Math.min(now - before, 250) / 1000) * this.rate * Number(this.#speed.value);
      before = now;
      if (position >= this.last) return this.seek(this.last);
      if (Math.floor(position) !== this.frame) this.#show(Math.floor(position));
      this.#request = requestAnimationFrame(advance);
    };
    byId("play").ariaPressed = "true";
    advance();
  }

  /** @param {number} notches */
  changeSpeed(notches) {
    this.#speed.selectedIndex = Math.max(0, Math.min(this.#speed.selectedIndex + notches, this.#speed.length - 1));
  }

  #pause() {
    cancelAnimationFrame(this.#request);
    this.#request = 0;
    byId("play").ariaPressed = "false";
  }

  /** @param {number} frame */
  #show(frame) {
    this.frame = Math.max(0, Math.min(frame, this.last));
    this.#scrubber.valueAsNumber = this.frame;
    this.draw();
  }
}
