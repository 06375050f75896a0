import { type AssetName, type Assets, assetUrls } from "../runtime/assets.js";
import { fs } from "./builtins.js";

/** The synchronous call is quicker, and starts no threads. */
const read = (name: AssetName) => Promise.resolve(assetUrls[name]()).then((url) => fs.readFileSync(url));

export const ownAssets: Assets = {
  module: async (name) => WebAssembly.compile(await read(name)),
  pack: read,
};
