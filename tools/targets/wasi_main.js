// node wasi_main.js [ARGS]: runs dist/clause.wasm under node:wasi, with the whole file system open to it.
// CLAUSE_WASM names another program, and with CLAUSE_CONFINED=true it gets no directory.
// With CLAUSE_DIRS it gets what Wasmtime would give it: no variables, and only the directories of that list,
// which is like PATH, under the names that they have there.
import { readFileSync } from "node:fs";
import { delimiter, resolve } from "node:path";
import { WASI } from "node:wasi";
import { inProject } from "./paths.js";

function grants({ CLAUSE_DIRS, CLAUSE_CONFINED }) {
  if (CLAUSE_DIRS !== undefined) {
    const names = CLAUSE_DIRS.split(delimiter).filter(Boolean);
    return { env: {}, preopens: Object.fromEntries(names.map((name) => [name, resolve(name)])) };
  }
  return {
    env: { ...process.env, PWD: process.cwd() },
    preopens: CLAUSE_CONFINED === "true" ? {} : { "/": "/" },
  };
}

const wasi = new WASI({
  version: "preview1",
  args: ["clause", ...process.argv.slice(2)],
  ...grants(process.env),
});
const binary = readFileSync(process.env.CLAUSE_WASM ?? inProject("dist/clause.wasm"));
const { instance } = await WebAssembly.instantiate(binary, wasi.getImportObject());
process.exit(wasi.start(instance));
