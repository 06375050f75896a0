// Runs a program as a page would, and tells what that costs in downloads and memory.
import { readFileSync } from "node:fs";
import { brotliCompressSync } from "node:zlib";
import { browserPlatform } from "../../dist/js/browser/platform.js";
import { assetUrls } from "../../dist/js/runtime/assets.js";
import { Runtime } from "../../dist/js/runtime/runtime.js";

export const readAsset = (name) => readFileSync(assetUrls[name]());

/** `load` takes the place of the network, and `printed` is told of each output. */
export async function runFetching(args, { files, load = readAsset, printed = () => {} }) {
  const outcome = { stdout: "", stderr: "", fetched: [] };
  const pack = async (name) => (outcome.fetched.push(name), load(name));
  const assets = { pack, module: async (name) => WebAssembly.compile(await pack(name)) };
  const platform = browserPlatform({
    files,
    stdout: (text) => printed((outcome.stdout += text)),
    stderr: (text) => (outcome.stderr += text),
  });
  const runtime = await Runtime.start(assets, { ...platform, defer: setImmediate }, args);
  return { status: await runtime.exited, ...outcome, memoryBytes: runtime.memoryBytes };
}

const sizes = new Map();

/** The bytes sent for these files: .wasm with brotli at its best, and packs as they are. */
export function downloadSize(names) {
  for (const name of names.filter((each) => !sizes.has(each))) {
    sizes.set(name, (name.endsWith(".wasm") ? brotliCompressSync(readAsset(name)) : readAsset(name)).length);
  }
  return names.reduce((sum, name) => sum + sizes.get(name), 0);
}
