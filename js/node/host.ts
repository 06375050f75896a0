import { readFile } from "node:fs/promises";
import { missingAsset, refusedModule } from "../instance/asset_checks.js";
import type { Host } from "../instance/instance.js";
import type { AssetName } from "../runtime/assets.js";
import { GrantedDirectory } from "./granted_directory.js";
import { realPrograms } from "./programs.js";

export const nodeHost: Host = {
  name: "node",
  assets(urls, report) {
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
  },
  defer: (task) => void setImmediate(task),
  programs: realPrograms,
  openMount: (mount) =>
    "directory" in mount
      ? Promise.resolve({ files: new GrantedDirectory(mount.directory) })
      : Promise.reject(new TypeError("Node has no stores; mount a `directory`")),
};
