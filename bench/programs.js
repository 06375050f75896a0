import { readdirSync, readFileSync } from "node:fs";
import { basename, delimiter, join } from "node:path";
import { compileChanged } from "../tools/targets/erlc.js";
import { ELIXIR_LIBRARY, install, installLanguages } from "../tools/targets/languages.js";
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

/** Programs that run other people's code. */
export const ECOSYSTEM = readdirSync(inProject("bench/ecosystem")).map((name) => basename(name, ".erl"));

/** Installs and compiles what they need, and gives their environment. */
export function prepareEcosystem() {
  installLanguages();
  install("erlang_libraries.sh", "--compiled");
  compileChanged(
    ECOSYSTEM.map((name) => inProject("bench/ecosystem", `${name}.erl`)),
    BENCHMARK_DIRECTORY,
  );
  return { ERL_LIBS: [ELIXIR_LIBRARY, join(process.env.CLAUSE_CACHE, "erlang-libraries")].join(delimiter) };
}
