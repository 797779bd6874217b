// A link that holds the program. It stands after the `#`, which no server is sent.

import { inflate } from "page/recording.js";
import { Refusal } from "./engine.js";
import { MOST_BYTES, decode, encode } from "./project.js";

const PREFIX = "#program=";
/** Firefox takes no address of twice this. */
const MOST_CHARACTERS = 500_000;

/** @param {Project} project */
export async function linkTo(project) {
  const text = new Blob([encode(project)]);
  const packed = await base64(await new Response(text.stream().pipeThrough(new CompressionStream("gzip"))).blob());
  if (text.size > MOST_BYTES || packed.length > MOST_CHARACTERS) throw new Refusal("this program is too large for a link; download its files instead");
  return location.href.split("#")[0] + PREFIX + packed.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

/** @param {string} hash Of an address. @returns {Promise<Project>} */
export async function readLink(hash) {
  try {
    if (!hash.startsWith(PREFIX)) throw new Refusal("it holds no program");
    // A mail program may break the line, or take the full stop after it for a part of it.
    const packed = decodeURIComponent(hash.slice(PREFIX.length)).replace(/[.,;:!?)>\]]+$/, "");
    return decode(await readAtMost(inflate(packed.replaceAll("-", "+").replaceAll("_", "/"))));
  } catch (error) {
    const why = error instanceof Refusal ? error.message : "it is cut short or damaged, so ask for it again";
    throw new Refusal(`this link cannot be opened: ${why}. Your own text is as you left it`);
  }
}

/** A short link may unpack to any size. @param {ReadableStream<Uint8Array<ArrayBuffer>>} stream */
async function readAtMost(stream) {
  const reader = stream.getReader();
  const parts = [];
  for (let bytes = 0; bytes <= MOST_BYTES; ) {
    const { value } = await reader.read();
    if (!value) return new Blob(parts).text();
    parts.push(value);
    bytes += value.length;
  }
  await reader.cancel();
  throw new Refusal(`its program is larger than ${MOST_BYTES >> 20} MiB`);
}

/** @param {Blob} blob @returns {Promise<string>} */
export function base64(blob) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).split("base64,")[1] ?? "");
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(blob);
  });
}
