import type { Host } from "../instance/instance.js";
import { downloadedAssets } from "./download.js";
import { openPersistentMount } from "./persistent_mount.js";
import { defer } from "./platform.js";

export const browserHost: Host = {
  name: "browser",
  assets: (urls, report) => downloadedAssets((name) => urls[name], report),
  defer,
  openMount: (mount, stopped) =>
    "store" in mount
      ? openPersistentMount(mount, stopped)
      : Promise.reject(new TypeError("A browser has no directories to grant; mount a `store`")),
};
