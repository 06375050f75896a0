// ./dev bench: times the benchmarks on each target and on OTP, and prints the ratios.
import { spawnSync } from "node:child_process";
import { copyFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { closeChromium } from "../tools/targets/chromium.js";
import { compileChanged } from "../tools/targets/erlc.js";
import { commandTarget, TARGETS } from "../tools/targets/index.js";
import { inProject } from "../tools/targets/paths.js";
import { BUILT_TARGETS } from "./built.js";
import { FEATURES, printFeatures } from "./features.js";
import { printPlayground } from "./playground.js";
import {
  APPLICATIONS,
  BENCHMARK_DIRECTORY,
  CHECKSUMS,
  compileBenchmarks,
  ECOSYSTEM,
  prepareEcosystem,
} from "./programs.js";
import { figure, printRow, reportFailure } from "./table.js";

const ALL_TARGETS = [...TARGETS, ...BUILT_TARGETS];
const USAGE = `Usage: ./dev bench [--target NAME,...] [--tier TIER] [--no-build] [PROGRAM...]

  --target    any of ${ALL_TARGETS.map(({ name }) => name).join(", ")} (default: native,node,wasi)
  --tier      interpreter, adaptive or compiled
  --no-build  measure what is in dist/ now
  PROGRAM     as in b_fib, a_lisp or f_zlib; programs, applications, ecosystem or features for all of that kind;
              hello for the start-up times; playground for the time from an edit to its output;
              downloads for what a page fetches, and its memory (default: all)`;

const HELLO = "hello";
const PLAYGROUND = "playground";
const DOWNLOADS = "downloads";
const EVERYTHING = [
  ...CHECKSUMS.keys(),
  ...APPLICATIONS,
  ...ECOSYSTEM,
  ...FEATURES,
  HELLO,
  PLAYGROUND,
  DOWNLOADS,
];
const HELLO_DIRECTORY = inProject("build/bench/hello");
const HELLO_RUNS = 5;
const TIMEOUT = 600_000;

const erl = commandTarget("OTP", null, ["erl", "+S", "1"]);
const escript = commandTarget("OTP", null, ["env", "ERL_FLAGS=+S 1", "escript"]);

function refuse(problem) {
  console.error(`${problem}\n\n${USAGE}`);
  process.exit(2);
}

function parseCommandLine() {
  const options = {
    target: { type: "string", default: "native,node,wasi" },
    tier: { type: "string" },
    "no-build": { type: "boolean" },
  };
  try {
    return parseArgs({ options, allowPositionals: true });
  } catch (error) {
    return refuse(error.message);
  }
}

function findTarget(name) {
  return ALL_TARGETS.find((target) => target.name === name) ?? refuse(`There is no target ${name}.`);
}

function findPrograms(name) {
  if (name === "programs") return [...CHECKSUMS.keys()];
  if (name === "applications") return APPLICATIONS;
  if (name === "ecosystem") return ECOSYSTEM;
  if (name === "features") return FEATURES;
  const known = [name, `b_${name}`, `a_${name}`, `e_${name}`, `f_${name}`].find((candidate) =>
    EVERYTHING.includes(candidate),
  );
  return known ?? refuse(`There is no program ${name}.`);
}

/** Gives the first and the best time, in milliseconds, and the checksum, which must be `expected` if there is one. */
async function measure(target, flags, program, expected, env) {
  const args = [...flags, "-noshell", "-pa", ".", "-run", "bench", "main", program, "-s", "erlang", "halt"];
  const options = { cwd: BENCHMARK_DIRECTORY, env, timeout: TIMEOUT };
  const outcome = await (target.runBenchmark?.(program, options) ?? target.run(args, options));
  const [, first, best, checksum] = outcome.stdout.trim().split(" ");
  if (
    outcome.status !== 0 ||
    first === "FAILED" ||
    checksum !== (expected ?? checksum) ||
    outcome.stderr !== ""
  ) {
    const failed = reportFailure(target, program, outcome);
    return { cold: failed, warm: failed };
  }
  return { cold: first / 1000, warm: best / 1000, checksum };
}

/** Gives the best time, in milliseconds, from starting the program (or opening the page) to its end. */
async function measureHello(target, flags, file) {
  const options = { cwd: HELLO_DIRECTORY, timeout: TIMEOUT };
  const built = await target.withProgram?.(file, options);
  let best = Infinity;
  for (let run = 0; run < HELLO_RUNS; run++) {
    const start = performance.now();
    const outcome = await (built?.run([], options) ?? target.run([...flags, file], options));
    best = Math.min(best, performance.now() - start);
    if (outcome.stdout !== "Hello, world!\n") return reportFailure(target, file, outcome);
  }
  return best;
}

const ratios = ({ warm, cold }) => figure(warm, 2, 7) + figure(cold, 2, 7);
const geometricMean = (values) => Math.exp(values.reduce((sum, x) => sum + Math.log(x), 0) / values.length);

async function printBenchmarks(targets, flags, programs, env) {
  printRow(
    "",
    "OTP",
    targets.map(({ name }) => name),
  );
  printRow(
    "",
    "ms",
    targets.map(() => "ms   warm   cold"),
  );
  const columns = targets.map(() => []);
  for (const program of programs) {
    const reference = await measure(erl, [], program, CHECKSUMS.get(program), env);
    const cells = [];
    for (const [index, target] of targets.entries()) {
      const { warm, cold } = await measure(target, flags, program, reference.checksum, env);
      const relative = { warm: warm / reference.warm, cold: cold / reference.cold };
      columns[index].push(relative);
      cells.push(figure(warm, 1, 9) + ratios(relative));
    }
    printRow(program, figure(reference.warm, 1, 8), cells);
  }
  const mean = (column, key) => geometricMean(column.map((relative) => relative[key]));
  const means = columns.map((column) => ratios({ warm: mean(column, "warm"), cold: mean(column, "cold") }));
  printRow("geometric mean", "", means);
  console.log("\nwarm: the best of three later runs, cold: the first run; both relative to OTP with +S 1.\n");
}

async function printHello(targets, flags) {
  const source = inProject("examples/hello.erl");
  compileChanged([source], HELLO_DIRECTORY);
  copyFileSync(source, join(HELLO_DIRECTORY, "hello.erl"));
  printRow(
    "start to end",
    "OTP ms",
    targets.map(({ name }) => `${name} ms`),
  );
  for (const file of ["hello.beam", "hello.erl"]) {
    const reference = await measureHello(escript, [], file);
    const cells = [];
    for (const target of targets) cells.push(figure(await measureHello(target, flags, file), 0, 9));
    printRow(file, figure(reference, 0, 8), cells);
  }
}

const { values, positionals } = parseCommandLine();
const targets = values.target.split(",").map(findTarget);
const chosen = positionals.length > 0 ? positionals.flatMap(findPrograms) : EVERYTHING;
const programs = chosen.filter((name) => CHECKSUMS.has(name));
const applications = chosen.filter((name) => APPLICATIONS.includes(name));
const ecosystem = chosen.filter((name) => ECOSYSTEM.includes(name));
const features = chosen.filter((name) => FEATURES.includes(name));
const flags = values.tier ? [`--tier=${values.tier}`] : [];

if (!values["no-build"]) {
  const presets = [...new Set(targets.flatMap(({ preset }) => preset))];
  if ((chosen.includes(PLAYGROUND) || chosen.includes(DOWNLOADS)) && !presets.includes("web"))
    presets.push("web");
  if (spawnSync(inProject("dev"), ["build", ...presets], { stdio: "inherit" }).status !== 0) process.exit(1);
}
compileBenchmarks();
try {
  if (programs.length > 0) await printBenchmarks(targets, flags, programs);
  if (applications.length > 0) await printBenchmarks(targets, flags, applications);
  // Only these can read the libraries, which lie outside the current directory.
  const withFiles = targets.filter((target) => target.command ?? target.runBenchmark);
  if (ecosystem.length > 0) await printBenchmarks(withFiles, flags, ecosystem, prepareEcosystem());
  const general = targets.filter((target) => TARGETS.includes(target));
  if (features.length > 0) await printFeatures(erl, general, flags, features);
  if (chosen.includes(HELLO)) await printHello(targets, flags);
  if (chosen.includes(PLAYGROUND)) await printPlayground(erl);
  // It imports the package, which has only now been built.
  if (chosen.includes(DOWNLOADS)) await (await import("./downloads.js")).printDownloads();
} finally {
  await closeChromium();
}
