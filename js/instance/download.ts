import type { AssetName, Assets } from "../runtime/assets.js";
import { checkContents, missingAsset, refusedModule } from "./asset_checks.js";
import type { Progress } from "./protocol.js";

/** `total` is undefined while it is unknown. */
type Report = (loaded: number, total: number | undefined) => void;

async function request(url: string, signal: AbortSignal | null): Promise<Response> {
  const response = await fetch(url, { signal }).catch((error: unknown) =>
    Promise.reject(missingAsset(url, error)),
  );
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
async function compile(url: string, response: Response, report: Report): Promise<WebAssembly.Module> {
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
  signal: AbortSignal | null = null,
): Assets {
  const reporter =
    (asset: AssetName): Report =>
    (loaded, total) =>
      report?.({ asset, loaded, total });
  return {
    module: async (name) => compile(urlOf(name), await request(urlOf(name), signal), reporter(name)),
    pack: async (name) => read(urlOf(name), await request(urlOf(name), signal), reporter(name)),
  };
}
