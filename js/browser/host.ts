import { downloadedAssets } from "../instance/download.js";
import type { Host } from "../instance/instance.js";
import { openPersistentMount } from "./persistent_mount.js";
import { defer } from "./platform.js";

export const browserHost: Host = {
  name: "browser",
  assets: (urls, report, stopped) => downloadedAssets((name) => urls[name], report, stopped),
  defer,
  openMount: (mount, stopped) =>
    "store" in mount
      ? openPersistentMount(mount, stopped)
      : Promise.reject(new TypeError("A browser has no directories to grant; mount a `store`")),
};
