// The tick, the agent and the node, kept in the address so that a reload or a link comes back to them.

/** Milliseconds. Browsers refuse to change the address much more often. */
const PAUSE = 100;

/** @type {Record<string, string | number | undefined> | undefined} */
let pending;
let timer = 0;
/** As it was last read or written. */
let address = location.hash;

export function readPlace() {
  [pending, address] = [undefined, location.hash];
  const values = new URLSearchParams(location.hash.slice(1));
  const number = (/** @type {string} */ name) => (/^\d+$/.test(values.get(name) ?? "") ? Number(values.get(name)) : undefined);
  return { tick: number("tick"), agent: number("agent"), test: values.get("test"), node: number("node") };
}

/** @param {Record<string, string | number | undefined>} place */
export function keepPlace(place) {
  // In the playground it has no address.
  if (location.protocol === "about:") return;
  pending = place;
  if (!timer) flush();
}

function flush() {
  timer = 0;
  // After Back, the page hears of its new address only a moment later.
  if (!pending || location.hash !== address) return;
  const values = Object.entries(pending).flatMap(([name, value]) => (value === undefined ? [] : [[name, String(value)]]));
  const hash = String(new URLSearchParams(values));
  pending = undefined;
  if (hash === location.hash.slice(1)) return;
  history.replaceState(null, "", `#${hash}`);
  address = location.hash;
  timer = setTimeout(flush, PAUSE);
}

addEventListener("beforeunload", flush);
