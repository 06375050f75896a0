// The package in a browser.
import { downloadedAssets } from "../instance/download.js";
import { assetUrls } from "../runtime/assets.js";
import { Runtime } from "../runtime/runtime.js";
import { type BrowserOptions, browserPlatform } from "./platform.js";

export * from "../api/index.js";
export { Clause } from "./clause.js";
export type { BrowserOptions, Runtime };

/** Starts an Erlang system as `clause ...args` would. */
export async function start(args: readonly string[], options: BrowserOptions = {}): Promise<Runtime> {
  const assets = downloadedAssets((name) => assetUrls[name]().href);
  return Runtime.start(assets, browserPlatform(options), args);
}
