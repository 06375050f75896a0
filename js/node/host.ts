import { readFile } from "node:fs/promises";
import { missingAsset, refusedModule } from "../instance/asset_checks.js";
import { downloadedAssets } from "../instance/download.js";
import type { Host } from "../instance/instance.js";
import type { Events, Settings } from "../instance/protocol.js";
import type { AssetName, Assets } from "../runtime/assets.js";
import { GrantedDirectory } from "./granted_directory.js";
import { realPrograms } from "./programs.js";

function filedAssets(urls: Settings["assetUrls"], report: Events["progress"]): Assets {
  const read = async (asset: AssetName) => {
    const bytes = await readFile(new URL(urls[asset])).catch((error: unknown) =>
      Promise.reject(missingAsset(urls[asset], error)),
    );
    report({ asset, loaded: bytes.length, total: bytes.length });
    return bytes;
  };
  return {
    module: async (name) =>
      WebAssembly.compile(await read(name)).catch((error: unknown) =>
        Promise.reject(refusedModule(urls[name], error)),
      ),
    pack: read,
  };
}

export const nodeHost: Host = {
  name: "node",
  assets(urls, report, stopped) {
    const [filed, served] = [
      filedAssets(urls, report),
      downloadedAssets((name) => urls[name], report, stopped),
    ];
    const sourceOf = (name: AssetName) => (urls[name].startsWith("file:") ? filed : served);
    return { module: (name) => sourceOf(name).module(name), pack: (name) => sourceOf(name).pack(name) };
  },
  defer: (task) => void setImmediate(task),
  programs: realPrograms,
  openMount: (mount) =>
    "directory" in mount
      ? Promise.resolve({ files: new GrantedDirectory(mount.directory) })
      : Promise.reject(new TypeError("Node has no stores; mount a `directory`")),
};
