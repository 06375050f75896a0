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

export const node = commandTarget("node", "web", [nodeProgram, inProject("dist/js/node/cli.js")]);

// Node 20 crashes when WASI calls take V8's fast path.
export const wasi = commandTarget("wasi", "wasi", [
  nodeProgram,
  "--no-warnings",
  "--no-turbo-fast-api-calls",
  inProject("tools/targets/wasi_main.js"),
]);

/** Wizer embeds Wasmtime. It passes no arguments, and gives status 1 for every status but 0. */
export const wasmtime = {
  name: "wasmtime",
  preset: "wasi",
  run(args, { cwd, env, ...options }) {
    const wizer = createRequire(import.meta.url).resolve(
      `@bytecodealliance/wizer-${process.platform}-${process.arch}/wizer`,
    );
    const flags = ["--allow-wasi", "--inherit-env", "true", "--mapdir", `/work::${cwd}`];
    const ERL_FLAGS = args.map((argument) => `'${argument}'`).join(" ");
    return runProcess([wizer, ...flags, "-f", "_start", "-o", "/dev/null", inProject("dist/clause.wasm")], {
      ...options,
      cwd,
      env: { ...env, ERL_FLAGS, PWD: "/work" },
    });
  },
};

export const chromium = { name: "chromium", preset: "web", run: runInChromium };

export const TARGETS = [native, node, wasi, wasmtime, chromium];
