// The ways to run Clause, for the tests and the benchmarks. Each target has a name, the preset that builds
// it, and run(args, {cwd, input, env, timeout}), which gives {status, stdout, stderr}.
import { createRequire } from "node:module";
import { runInChromium } from "./chromium.js";
import { inProject } from "./paths.js";
import { runProcess, startProcess } from "./process.js";

const nodeProgram = process.env.CLAUSE_NODE ?? process.execPath;

/** A target that is a program of this machine, and so can also be talked to while it runs. */
export function commandTarget(name, preset, command) {
  return {
    name,
    preset,
    command,
    run: (args, options) => runProcess([...command, ...args], options),
    start: (args, options) => startProcess([...command, ...args], options),
  };
}

export const native = commandTarget("native", "native", [inProject("dist/clause")]);

export const node = commandTarget("node", "web", [nodeProgram, inProject("dist/js/node/cli.cjs")]);

/** A WASI program under node:wasi. It sees the whole file system, or none if it `isConfined`. */
export function underNodeWasi(name, program, { isConfined = false, engineFlags = [] } = {}) {
  // Node 20 crashes when WASI calls take V8's fast path.
  const flags = ["--no-warnings", "--no-turbo-fast-api-calls", ...engineFlags];
  const variables = ["env", `CLAUSE_WASM=${program}`, `CLAUSE_CONFINED=${isConfined}`];
  return commandTarget(name, "wasi", [
    ...variables,
    nodeProgram,
    ...flags,
    inProject("tools/targets/wasi_main.js"),
  ]);
}

/**
 * A WASI program under the Wasmtime that Wizer embeds. It sees the current directory, or none if it `isConfined`.
 * Wizer passes no arguments, so they go in ERL_FLAGS, and it gives status 1 for every status but 0.
 */
export function underWasmtime(name, program, { isConfined = false } = {}) {
  function run(args, { cwd, env, ...options }) {
    const wizer = createRequire(import.meta.url).resolve(
      `@bytecodealliance/wizer-${process.platform}-${process.arch}/wizer`,
    );
    const shared = isConfined ? [] : ["--mapdir", `/work::${cwd}`];
    const flags = ["--allow-wasi", "--inherit-env", "true", ...shared, "-f", "_start", "-o", "/dev/null"];
    const ERL_FLAGS = args.map((argument) => `'${argument}'`).join(" ");
    return runProcess([wizer, ...flags, program], {
      ...options,
      cwd,
      env: { ...env, ERL_FLAGS, PWD: isConfined ? undefined : "/work" },
    });
  }
  return { name, preset: "wasi", run };
}

export const wasi = underNodeWasi("wasi", inProject("dist/clause.wasm"));

export const wasmtime = underWasmtime("wasmtime", inProject("dist/clause.wasm"));

export const chromium = { name: "chromium", preset: "web", run: runInChromium };

export const TARGETS = [native, node, wasi, wasmtime, chromium];
