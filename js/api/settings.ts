import type { Settings } from "../instance/protocol.js";
import { type AssetName, assetUrls } from "../runtime/assets.js";
import { MOST_MEMORY } from "../runtime/volume.js";
import type { StartOptions } from "./options.js";

const LEAST_MEMORY = 32 << 20;

function locateAssets({ assets }: StartOptions, toUrl: (place: string) => URL): Settings["assetUrls"] {
  const locate = (name: AssetName) => {
    const place =
      typeof assets === "function" ? assets(name) : assets && String(assets).replace(/\/?$/, `/${name}`);
    return (place ? toUrl(String(place)) : assetUrls[name]()).href;
  };
  const names = Object.keys(assetUrls) as AssetName[];
  return Object.fromEntries(names.map((name) => [name, locate(name)])) as Settings["assetUrls"];
}

/** Those options that the instance itself acts on. */
export function toSettings(options: StartOptions, toUrl: (place: string) => URL): Settings {
  const { terminal, memoryLimit = Infinity } = options;
  if (!(memoryLimit >= LEAST_MEMORY))
    throw new RangeError(`memoryLimit must be at least ${LEAST_MEMORY} bytes`);
  return {
    assetUrls: locateAssets(options, toUrl),
    flags: [...(options.flags ?? [])],
    files: { ...options.files },
    environment: { ...options.environment },
    // A proxy, such as the state of a page's framework, could not be sent to a Worker.
    mounts: Object.fromEntries(
      Object.entries(options.mounts ?? {}).map(([point, mount]) => [point, { ...mount }]),
    ),
    programs: options.programs === true,
    memoryLimit: Math.min(Math.floor(memoryLimit), MOST_MEMORY),
    terminal: terminal && { cols: terminal.cols, rows: terminal.rows, showsErrors: !options.stderr },
  };
}
