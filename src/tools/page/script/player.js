// The current frame, and the controls that move it.

import { byId } from "page/dom.js";

export class Player {
  frame = 0;
  last = 0;
  /** It stays at the last frame as more come. */
  isLive = false;
  /** The pending animation frame, while it plays. */
  #request = 0;
  #scrubber = /** @type {HTMLInputElement} */ (byId("scrubber"));
  #speed = /** @type {HTMLSelectElement} */ (byId("speed"));

  /** @param {number} rate Frames a second. @param {boolean} follows More frames may come. @param {() => void} draw */
  constructor(rate, follows, draw) {
    this.rate = rate;
    this.follows = follows;
    this.draw = draw;
    this.#scrubber.oninput = () => this.seek(this.#scrubber.valueAsNumber);
    byId("play").onclick = () => this.toggle();
    byId("back").onclick = () => this.seek(this.frame - 1);
    byId("forward").onclick = () => this.seek(this.frame + 1);
    byId("live").onclick = () => (this.isLive ? this.toggle() : this.end());
    byId("live").hidden = !follows;
  }

  /** @param {number} last @param {number} [frame] */
  resize(last, frame = this.frame) {
    this.last = Math.max(0, last);
    this.#scrubber.max = String(this.last);
    this.#show(this.isLive ? last : frame);
  }

  /** Pauses there. @param {number} frame */
  seek(frame) {
    this.#pause();
    this.#show(frame);
  }

  /** Goes to the last frame, and on with any that come. */
  end() {
    this.#pause();
    this.isLive = this.follows;
    byId("play").ariaPressed = byId("live").ariaPressed = String(this.isLive);
    this.#show(this.last);
  }

  toggle() {
    if (this.#request || this.isLive) return this.seek(this.frame);
    if (this.frame === this.last && !this.follows) this.#show(0);
    let [due, before] = [0, performance.now()];
    const advance = () => {
      const now = performance.now();
      // A hidden tab gets no frames, and must not leap ahead when it is shown again.
      due += (Math.min(now - before, 250) / 1000) * this.rate * Number(this.#speed.value);
      before = now;
      if (this.frame + due >= this.last) return this.end();
      if (due >= 1) this.#show(this.frame + Math.floor(due));
      due %= 1;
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
    [this.#request, this.isLive] = [0, false];
    byId("play").ariaPressed = byId("live").ariaPressed = "false";
  }

  /** @param {number} frame */
  #show(frame) {
    this.frame = Math.max(0, Math.min(frame, this.last));
    this.#scrubber.valueAsNumber = this.frame;
    this.draw();
  }
}
