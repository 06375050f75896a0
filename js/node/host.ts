import type { Host } from "../instance/instance.js";
import { readAssets } from "./assets.js";
import { GrantedDirectory } from "./granted_directory.js";
import { realPrograms } from "./programs.js";

export const nodeHost: Host = {
  name: "node",
  assets: readAssets,
  defer: (task) => void setImmediate(task),
  programs: realPrograms,
  openMount: (mount) =>
    "directory" in mount
      ? Promise.resolve({ files: new GrantedDirectory(mount.directory) })
      : Promise.reject(new TypeError("Node has no stores; mount a `directory`")),
};
