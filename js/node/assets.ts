import type { Assets } from "../runtime/runtime.js";
import { fs } from "./builtins.js";

const read = (name: string) => fs.readFileSync(new URL(`../../web/${name}`, import.meta.url));

/** The library is read while the engine's threads compile the module. */
export async function readAssets(): Promise<Assets> {
  const compiling = WebAssembly.compile(read("clause.wasm"));
  const library = read("library.pack");
  return { module: await compiling, library };
}
