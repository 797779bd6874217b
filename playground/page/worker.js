// Runs the library off the page's thread. The first message is the module, and each later one a request.

/** @typedef {{memory: WebAssembly.Memory, reserve(length: number): void, serve(): void, resume(work: number): void, start(): number, length(): number}} Exports */

/** @type {Promise<Exports> | undefined} */
let starting;
/** There is one buffer, so requests take turns. */
let queue = Promise.resolve();

/** Where the browser can, the call gets a stack of its own, which in Chromium is twice a worker's. @param {(work: number) => void} exported */
const onNewStack = (exported) => WebAssembly.promising?.(exported) ?? exported;

/** @param {WebAssembly.Module} module */
async function start(module) {
  // The module sees for itself if the work has broken off.
  const hand_over = (/** @type {number} */ work) => void Promise.resolve(onNewStack(engine.resume)(work)).catch(() => {});
  const tell = (/** @type {number} */ from, /** @type {number} */ length) =>
    postMessage(JSON.parse(new TextDecoder().decode(new Uint8Array(engine.memory.buffer, from >>> 0, length >>> 0))));
  const engine = /** @type {Exports} */ ((await WebAssembly.instantiate(module, { worker: { hand_over, tell } })).exports);
  return engine;
}

/** @param {Exports} engine */
function buffer(engine) {
  const [start, length] = [engine.start() >>> 0, engine.length() >>> 0];
  return new Uint8Array(engine.memory.buffer, start, length);
}

/** @param {Exports} engine @param {object} request @returns {Promise<Reply>} */
async function serve(engine, request) {
  const bytes = new TextEncoder().encode(JSON.stringify(request, (_, value) => (typeof value === "string" ? value.toWellFormed() : value)));
  engine.reserve(bytes.length);
  buffer(engine).set(bytes);
  try {
    await onNewStack(engine.serve)(0);
  } catch (error) {
    if (!(error instanceof WebAssembly.RuntimeError)) return { crash: "the program nests too deeply for this browser" };
    const panic = new TextDecoder().decode(buffer(engine));
    return { crash: panic ? `this is a fault in btlang; please report it: ${panic}` : "this needs more memory than the browser gives" };
  }
  return JSON.parse(new TextDecoder().decode(buffer(engine)));
}

onmessage = ({ data }) => {
  if (!starting) {
    starting = start(data);
    return;
  }
  const engine = starting;
  const reply = queue.then(async () => serve(await engine, data)).catch((error) => ({ crash: `the work broke off: ${error}` }));
  queue = reply.then((answer) => postMessage(answer));
};
