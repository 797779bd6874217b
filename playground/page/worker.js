// Runs the library off the page's thread. The first message is the module, and each later one a request.

/** @typedef {{memory: WebAssembly.Memory, reserve(length: number): void, serve(): void, start(): number, length(): number}} Exports */

/** @type {Promise<Exports> | undefined} */
let starting;

/** @param {Exports} engine */
function buffer(engine) {
  const [start, length] = [engine.start() >>> 0, engine.length() >>> 0];
  return new Uint8Array(engine.memory.buffer, start, length);
}

/** @param {Exports} engine @param {object} request @returns {Reply} */
function serve(engine, request) {
  const bytes = new TextEncoder().encode(JSON.stringify(request, (_, value) => (typeof value === "string" ? value.toWellFormed() : value)));
  engine.reserve(bytes.length);
  buffer(engine).set(bytes);
  try {
    engine.serve();
  } catch (error) {
    if (!(error instanceof WebAssembly.RuntimeError)) return { crash: "the program nests too deeply for this browser" };
    const panic = new TextDecoder().decode(buffer(engine));
    return { crash: panic ? `this is a fault in btlang; please report it: ${panic}` : "this needs more memory than the browser gives" };
  }
  return JSON.parse(new TextDecoder().decode(buffer(engine)));
}

onmessage = async ({ data }) => {
  if (!starting) {
    starting = WebAssembly.instantiate(/** @type {WebAssembly.Module} */ (data)).then(({ exports }) => /** @type {Exports} */ (exports));
    return;
  }
  postMessage(await starting.then((engine) => serve(engine, data)).catch((error) => ({ crash: `the work broke off: ${error}` })));
};
