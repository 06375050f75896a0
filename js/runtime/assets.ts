// The files of dist/web. A runtime asks for clause.wasm and boot.pack when it starts, and for each of the
// others when a program first needs it.

/** Every URL is spelt out, as that is what bundlers look for. */
export const assetUrls = {
  "clause.wasm": () => new URL("../../web/clause.wasm", import.meta.url),
  "accelerators.wasm": () => new URL("../../web/accelerators.wasm", import.meta.url),
  "clause_linker.wasm": () => new URL("../../web/clause_linker.wasm", import.meta.url),
  "crypto.wasm": () => new URL("../../web/crypto.wasm", import.meta.url),
  "math.wasm": () => new URL("../../web/math.wasm", import.meta.url),
  "re.wasm": () => new URL("../../web/re.wasm", import.meta.url),
  "zstd.wasm": () => new URL("../../web/zstd.wasm", import.meta.url),
  "boot.pack": () => new URL("../../web/boot.pack", import.meta.url),
  "general.pack": () => new URL("../../web/general.pack", import.meta.url),
  "system.pack": () => new URL("../../web/system.pack", import.meta.url),
  "network.pack": () => new URL("../../web/network.pack", import.meta.url),
  "common.pack": () => new URL("../../web/common.pack", import.meta.url),
  "frequent.pack": () => new URL("../../web/frequent.pack", import.meta.url),
  "language.pack": () => new URL("../../web/language.pack", import.meta.url),
  "compiler.pack": () => new URL("../../web/compiler.pack", import.meta.url),
  "stdlib.pack": () => new URL("../../web/stdlib.pack", import.meta.url),
  "kernel.pack": () => new URL("../../web/kernel.pack", import.meta.url),
  "syntax_tools.pack": () => new URL("../../web/syntax_tools.pack", import.meta.url),
  "parsetools.pack": () => new URL("../../web/parsetools.pack", import.meta.url),
  "eunit.pack": () => new URL("../../web/eunit.pack", import.meta.url),
  "mnesia.pack": () => new URL("../../web/mnesia.pack", import.meta.url),
  "crypto.pack": () => new URL("../../web/crypto.pack", import.meta.url),
  "asn1.pack": () => new URL("../../web/asn1.pack", import.meta.url),
  "public_key.pack": () => new URL("../../web/public_key.pack", import.meta.url),
  "ssl.pack": () => new URL("../../web/ssl.pack", import.meta.url),
  "inets.pack": () => new URL("../../web/inets.pack", import.meta.url),
  "xmerl.pack": () => new URL("../../web/xmerl.pack", import.meta.url),
  "sasl.pack": () => new URL("../../web/sasl.pack", import.meta.url),
  "runtime_tools.pack": () => new URL("../../web/runtime_tools.pack", import.meta.url),
  "others.pack": () => new URL("../../web/others.pack", import.meta.url),
};

export type AssetName = keyof typeof assetUrls;
export type ModuleName = Extract<AssetName, `${string}.wasm`>;
export type PackName = Extract<AssetName, `${string}.pack`>;

/** Where the files come from. Any number of runtimes may share one. What has failed may be asked for again. */
export interface Assets {
  module(name: ModuleName): Promise<WebAssembly.Module>;
  /** The bytes of the file as they are; the runtime does not change them. */
  pack(name: PackName): Promise<Uint8Array>;
  /** Puts a warm memory into a new instance's, from the top of its stack on: see wasm_glue/web/warm_start.hpp. */
  warmUp?(memory: Uint8Array): void;
}
