// Puts the folder together from the page and the module: `node bundle.js ENGINE.wasm FOLDER`.
//
// A page that is opened from the disk may load plain scripts, but may not fetch. So the module and the worker are in scripts.

import { copyFileSync, mkdirSync, readFileSync, readdirSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { gzipSync } from "node:zlib";
import { buildSync } from "esbuild";

const [engine, folder] = process.argv.slice(2).map((path) => resolve(path));
const here = import.meta.dirname;
const common = { absWorkingDir: here, bundle: true, minify: true, target: "es2024", alias: { page: "../src/tools/page/script" } };

mkdirSync(folder, { recursive: true });
const [worker] = buildSync({ ...common, entryPoints: ["page/worker.js"], write: false }).outputFiles;
const { metafile } = buildSync({
  ...common,
  entryPoints: [{ in: "page/main.js", out: "playground" }, { in: "page/style.css", out: "playground" }],
  outdir: folder,
  loader: { ".bt": "text" },
  define: { WORKER_SOURCE: JSON.stringify(worker.text) },
  metafile: true,
});
copyFileSync(join(here, "page/index.html"), join(folder, "index.html"));
writeFileSync(join(folder, "engine.js"), `var PACKED_ENGINE = "${gzipSync(readFileSync(engine), { level: 9 }).toString("base64")}";\n`);

const packages = new Set(Object.keys(metafile.inputs).flatMap((path) => path.match(/^node_modules\/(@[^/]+\/)?[^/]+/)?.[0] ?? []));
const licenses = [...packages].sort().map((path) => `${path.replace("node_modules/", "")}\n\n${readFileSync(join(here, path, "LICENSE"), "utf8")}`);
writeFileSync(join(folder, "editor-licenses.txt"), licenses.join("\n\n"));

const bytes = readdirSync(folder).reduce((sum, name) => sum + gzipSync(readFileSync(join(folder, name))).length, 0);
console.log(`wrote ${process.argv[3]}, ${(bytes / 1e6).toFixed(2)} MB compressed; open its index.html`);
