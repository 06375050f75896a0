// node wasi_main.js [ARGS]: runs dist/clause.wasm under node:wasi, with the whole file system open to it.
// CLAUSE_WASM names another program, and with CLAUSE_CONFINED=true it gets no directory.
import { readFileSync } from "node:fs";
import { WASI } from "node:wasi";
import { inProject } from "./paths.js";

const wasi = new WASI({
  version: "preview1",
  args: ["clause", ...process.argv.slice(2)],
  env: { ...process.env, PWD: process.cwd() },
  preopens: process.env.CLAUSE_CONFINED === "true" ? {} : { "/": "/" },
});
const binary = readFileSync(process.env.CLAUSE_WASM ?? inProject("dist/clause.wasm"));
const { instance } = await WebAssembly.instantiate(binary, wasi.getImportObject());
process.exit(wasi.start(instance));
