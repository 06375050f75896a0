// Turns the usual ways in which loading goes wrong into errors that name the fix.
import { AssetError } from "../api/errors.js";

const ADVICE =
  "serve the files of clause-erlang/dist/web there, or say where they are with the option `assets`";
const LESS_THAN = 0x3c;

/** A module whose one function has a SIMD local and calls itself in a tail call. */
// prettier-ignore
const PROBE = new Uint8Array([
  0, 0x61, 0x73, 0x6d, 1, 0, 0, 0, 1, 4, 1, 0x60, 0, 0, 3, 2, 1, 0, 10, 8, 1, 6, 1, 1, 0x7b, 0x12, 0, 0x0b,
]);

export function checkEngine(): void {
  if (typeof WebAssembly === "object" && WebAssembly.validate(PROBE)) return;
  throw new AssetError(
    "This engine lacks WebAssembly with tail calls and SIMD; use Chrome 112, Firefox 121, Safari 18.2, Node 20 or later",
  );
}

export function missingAsset(url: string, reason: unknown): AssetError {
  return new AssetError(
    `Cannot load ${url} (${reason instanceof Error ? reason.message : String(reason)}); ${ADVICE}`,
  );
}

/** Many servers answer with the application's page when they have no such file. */
export function checkContents(url: string, bytes: Uint8Array): void {
  const isMarkup = bytes.subarray(0, 256).find((byte) => byte > 0x20 && byte < 0x80) === LESS_THAN;
  if (isMarkup) throw missingAsset(url, "the server sent HTML");
}

export function refusedModule(url: string, error: unknown): AssetError {
  return /Content.Security.Policy|\bCSP\b/i.test(String(error))
    ? new AssetError(
        "The page forbids WebAssembly; add 'wasm-unsafe-eval' to script-src in its Content-Security-Policy",
      )
    : missingAsset(url, error);
}
