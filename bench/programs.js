import { readFileSync } from "node:fs";
import { compileChanged } from "../tools/targets/erlc.js";
import { inProject } from "../tools/targets/paths.js";

/** Each benchmark's checksum on OTP, by its name. */
export const CHECKSUMS = new Map(
  readFileSync(inProject("bench/expected.txt"), "utf8")
    .trim()
    .split("\n")
    .map((line) => line.split(" ")),
);

export const BENCHMARK_DIRECTORY = inProject("build/bench");

export function compileBenchmarks() {
  const sources = ["bench", ...CHECKSUMS.keys()].map((name) => inProject("bench", `${name}.erl`));
  compileChanged(sources, BENCHMARK_DIRECTORY);
}
