// The library, in workers that can be stopped.

import { byId } from "page/dom.js";
import { inflate } from "page/recording.js";

/** Milliseconds. Work that is over sooner is not worth a word. */
export const PATIENCE = 400;

/** Why a request has no answer. */
export class Refusal extends Error {
  /** @param {string} message @param {Problem[]} [problems] */
  constructor(message, problems = []) {
    super(message);
    this.problems = problems;
  }
}

/** Of a request that a newer one has made pointless. */
export const SUPERSEDED = new Refusal("a newer request has taken its place");

const compiled = new Promise((resolve, reject) => {
  const onerror = () => reject(new Error("`engine.js` is missing"));
  document.head.append(Object.assign(document.createElement("script"), { src: "engine.js", onload: resolve, onerror }));
}).then(async () => WebAssembly.compile(await new Response(inflate(PACKED_ENGINE)).arrayBuffer()));
const script = URL.createObjectURL(new Blob([WORKER_SOURCE], { type: "text/javascript" }));

/** @type {Set<Engine>} */
const busy = new Set();
let [tasks, timer] = [0, 0];

/** The page counts as busy until then. @template T @param {Promise<T>} task */
export async function track(task) {
  document.body.ariaBusy = String(++tasks > 0);
  try {
    return await task;
  } finally {
    // Whoever waits for it may go on with another.
    setTimeout(() => (document.body.ariaBusy = String(--tasks > 0)));
  }
}

export class Engine {
  /** @type {Worker | undefined} */
  #worker;
  /** @type {PromiseWithResolvers<unknown>[]} */
  #waiting = [];
  /** Hears of the request under way. @type {((progress: Progress) => void) | undefined} */
  onProgress;

  /** @param {() => void} [onLost] Called when all that the worker kept is gone. */
  constructor(onLost) {
    this.onLost = onLost;
  }

  /** @template {keyof Requests} K @param {K} kind @param {Requests[K][0]} request @returns {Promise<Requests[K][1]>} */
  ask(kind, request) {
    return track(this.#ask({ [kind]: request }).then((answer) => /** @type {Requests[K][1]} */ (answer)));
  }

  /** Stops what is under way first. @type {Engine["ask"]} */
  askInstead(kind, request) {
    this.abandon();
    return this.ask(kind, request);
  }

  abandon() {
    if (this.#waiting.length > 0) this.stop(SUPERSEDED);
  }

  /** @param {Refusal} reason */
  stop(reason) {
    this.#worker?.terminate();
    this.#worker = undefined;
    this.onLost?.();
    for (const { reject } of this.#waiting.splice(0)) reject(reason);
    this.#showWork();
  }

  /** @param {object} request */
  async #ask(request) {
    const module = await compiled.catch((error) => Promise.reject(new Refusal(`the playground cannot start: ${error.message}`)));
    if (!this.#worker) {
      const worker = (this.#worker = new Worker(script));
      worker.onmessage = ({ data }) => worker === this.#worker && this.#receive(data);
      worker.onerror = (event) => {
        event.preventDefault();
        if (worker === this.#worker) this.stop(new Refusal("the playground cannot start a worker"));
      };
      worker.postMessage(module);
    }
    const answer = Promise.withResolvers();
    this.#waiting.push(answer);
    this.#worker.postMessage(request);
    this.#showWork();
    return answer.promise;
  }

  /** @param {Reply} reply */
  #receive({ answer, refusal, crash, progress }) {
    if (progress) return this.onProgress?.(progress);
    if (crash) return this.stop(new Refusal(crash));
    const asker = this.#waiting.shift();
    if (refusal) asker?.reject(new Refusal(refusal.message, refusal.problems));
    else asker?.resolve(answer);
    this.#showWork();
  }

  #showWork() {
    if (this.#waiting.length > 0) busy.add(this);
    else busy.delete(this);
    if (busy.size > 0) {
      timer ||= window.setTimeout(() => (byId("working").hidden = false), PATIENCE);
      return;
    }
    clearTimeout(timer);
    timer = 0;
    if (byId("working").contains(document.activeElement)) byId("share").focus();
    byId("working").hidden = true;
  }
}

byId("stop").onclick = () => [...busy].forEach((engine) => engine.stop(new Refusal("the work was stopped")));
