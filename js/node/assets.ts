import { type AssetName, type Assets, assetUrls } from "../runtime/assets.js";
import { fs } from "./builtins.js";

/** The synchronous call is quicker, and starts no threads. */
const read = (name: AssetName) => Promise.resolve(assetUrls[name]()).then((url) => fs.readFileSync(url));

function warmUp(memory: Uint8Array): void {
  const file = fs.openSync(new URL("../../runtime/warm.memory", import.meta.url), "r");
  for (let rest = memory; rest.length > 0;) {
    const count = fs.readSync(file, rest);
    if (count === 0) return fs.closeSync(file);
    rest = rest.subarray(count);
  }
  throw new RangeError("warm.memory is not of this version of Clause");
}

export const ownAssets: Assets = {
  module: async (name) => WebAssembly.compile(await read(name)),
  pack: read,
  warmUp,
};
