import { readdirSync, readFileSync } from "node:fs";
import { basename } from "node:path";
import { compileChanged } from "../tools/targets/erlc.js";
import { inProject } from "../tools/targets/paths.js";

/** Each benchmark's checksum on OTP, by its name. */
export const CHECKSUMS = new Map(
  readFileSync(inProject("bench/expected.txt"), "utf8")
    .trim()
    .split("\n")
    .map((line) => line.split(" ")),
);

/** Programs shaped like real ones, which nothing is tuned to. */
export const APPLICATIONS = readdirSync(inProject("bench/applications")).map((name) =>
  basename(name, ".erl"),
);

export const BENCHMARK_DIRECTORY = inProject("build/bench");

export function compileBenchmarks() {
  const sources = ["bench", ...CHECKSUMS.keys()].map((name) => inProject("bench", `${name}.erl`));
  const applications = APPLICATIONS.map((name) => inProject("bench/applications", `${name}.erl`));
  compileChanged([...sources, ...applications], BENCHMARK_DIRECTORY);
}
