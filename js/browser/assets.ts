import { type AssetName, type Assets, assetUrls } from "../runtime/assets.js";

async function download(name: AssetName): Promise<Response> {
  const url = assetUrls[name]();
  const response = await fetch(url);
  if (!response.ok) throw new Error(`Cannot load ${url.href}: HTTP status ${response.status}`);
  return response;
}

/** A module is compiled as it arrives. */
export function fetchAssets(): Promise<Assets> {
  return Promise.resolve({
    module: (name) => WebAssembly.compileStreaming(download(name)),
    pack: async (name) => new Uint8Array(await (await download(name)).arrayBuffer()),
  });
}
