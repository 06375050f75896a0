import type { Host } from "../instance/instance.js";
import { readAssets } from "./assets.js";

export const nodeHost: Host = { name: "node", assets: readAssets, defer: (task) => void setImmediate(task) };
