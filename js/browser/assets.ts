import type { Assets } from "../runtime/runtime.js";

async function download(url: URL): Promise<Response> {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`Cannot load ${url.href}: HTTP status ${response.status}`);
  return response;
}

/** The module is compiled as it arrives, while the library is downloaded too. */
export async function fetchAssets(): Promise<Assets> {
  const [module, library] = await Promise.all([
    WebAssembly.compileStreaming(download(new URL("../../web/clause.wasm", import.meta.url))),
    download(new URL("../../web/library.pack", import.meta.url)).then((response) => response.arrayBuffer()),
  ]);
  return { module, library: new Uint8Array(library) };
}
