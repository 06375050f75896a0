// The package in a browser.
import { Runtime } from "../runtime/runtime.js";
import { fetchAssets } from "./assets.js";
import { type BrowserOptions, browserPlatform } from "./platform.js";

export * from "../api/index.js";
export { Clause } from "./clause.js";
export type { BrowserOptions, Runtime };

/** Starts an Erlang system as `clause ...args` would. */
export async function start(args: readonly string[], options: BrowserOptions = {}): Promise<Runtime> {
  return Runtime.start(await fetchAssets(), browserPlatform(options), args);
}
