import type { Host } from "../instance/instance.js";
import { fetchAssets } from "./assets.js";
import { defer } from "./platform.js";

export const browserHost: Host = { name: "browser", assets: fetchAssets, defer };
