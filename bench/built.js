// Targets that run what `clause build` makes of a benchmark.
import { copyFileSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { native, underNodeWasi, underWasmtime } from "../tools/targets/index.js";
import { inProject } from "../tools/targets/paths.js";

async function build(program, output, options) {
  mkdirSync(inProject("build/built"), { recursive: true });
  const file = inProject("build/built", output);
  const { status, stderr } = await native.run(["build", program, "-o", file], options);
  if (status !== 0) throw new Error(`clause build ${program}: ${stderr}`);
  return file;
}

/** A project of the harness and one benchmark. */
function projectOf(benchmark, directory) {
  const project = inProject("build/built", benchmark, "bench");
  mkdirSync(join(project, "ebin"), { recursive: true });
  for (const name of ["bench.beam", `${benchmark}.beam`])
    copyFileSync(join(directory, name), join(project, "ebin", name));
  return project;
}

function builtTarget(name, engine, asArguments) {
  return {
    name,
    preset: ["native", "wasi"],
    async runBenchmark(benchmark, options) {
      const file = await build(projectOf(benchmark, options.cwd), `${benchmark}.wasm`, options);
      return engine(name, file).run(asArguments([benchmark]), options);
    },
    withProgram: async (file, options) => engine(name, await build(file, `${file}.wasm`, options)),
  };
}

export const BUILT_TARGETS = [
  builtTarget("built", underNodeWasi, (words) => words),
  builtTarget("built-wasmtime", underWasmtime, (words) => ["-extra", ...words]),
];
