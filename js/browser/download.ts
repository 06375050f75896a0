import { checkContents, missingAsset, refusedModule } from "../instance/asset_checks.js";
import type { Progress } from "../instance/protocol.js";
import type { AssetName, Assets } from "../runtime/assets.js";

/** `total` is undefined while it is unknown. */
type Report = (loaded: number, total: number | undefined) => void;

async function request(url: string): Promise<Response> {
  const response = await fetch(url).catch((error: unknown) => Promise.reject(missingAsset(url, error)));
  if (!response.ok) throw missingAsset(url, `HTTP status ${response.status}`);
  return response;
}

async function read(
  url: string,
  { body, headers }: Response,
  report: Report,
): Promise<Uint8Array<ArrayBuffer>> {
  // The length is that of the compressed body, if it is compressed.
  const total = headers.has("Content-Encoding") ? 0 : Number(headers.get("Content-Length"));
  const chunks: Uint8Array[] = [];
  let loaded = 0;
  try {
    for (let reader = body?.getReader(), next; reader && !(next = await reader.read()).done;) {
      report(loaded, loaded < total ? total : undefined);
      chunks.push(next.value);
      loaded += next.value.length;
    }
  } catch (error) {
    throw missingAsset(url, error);
  }
  const bytes = new Uint8Array(loaded);
  chunks.reduce((offset, chunk) => (bytes.set(chunk, offset), offset + chunk.length), 0);
  checkContents(url, bytes);
  report(loaded, loaded);
  return bytes;
}

/** With the right type it is compiled as it arrives, and the browser can cache the machine code. */
async function downloadModule(url: string, report: Report): Promise<WebAssembly.Module> {
  const response = await request(url);
  const isTyped = response.headers.get("Content-Type") === "application/wasm";
  const bytes = read(url, isTyped ? response.clone() : response, report);
  const module = isTyped
    ? WebAssembly.compileStreaming(response)
    : bytes.then((all) => WebAssembly.compile(all));
  const [reading, compiling] = await Promise.allSettled([bytes, module]);
  if (reading.status === "rejected") throw reading.reason;
  if (compiling.status === "rejected") throw refusedModule(url, compiling.reason);
  return compiling.value;
}

export function downloadedAssets(
  urlOf: (name: AssetName) => string,
  report?: (progress: Progress) => void,
): Assets {
  const reporter =
    (asset: AssetName): Report =>
    (loaded, total) =>
      report?.({ asset, loaded, total });
  return {
    module: (name) => downloadModule(urlOf(name), reporter(name)),
    pack: async (name) => read(urlOf(name), await request(urlOf(name)), reporter(name)),
  };
}
