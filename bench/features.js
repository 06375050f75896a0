// The benchmarks of single features, in features/: a module for each, with a line for each kind of input.
import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { compileChanged } from "../tools/targets/erlc.js";
import { inProject } from "../tools/targets/paths.js";
import { figure, printRow, reportFailure } from "./table.js";

const SOURCES = inProject("bench/features");
const LABEL_WIDTH = 52;
const TIMEOUT = 600_000;

export const FEATURES = readdirSync(SOURCES)
  .filter((name) => /^f_.*\.erl$/.test(name))
  .map((name) => basename(name, ".erl"));

/** Gives the directory with the feature's .beam, and with its shared object if it has C code. */
function compile(feature) {
  const directory = inProject("build/features", feature);
  compileChanged([join(SOURCES, "features.erl"), join(SOURCES, `${feature}.erl`)], directory);
  const code = join(SOURCES, `${feature}.c`);
  if (existsSync(code)) {
    const headers = join(process.env.CLAUSE_CACHE, "otp/lib/erlang/usr/include");
    execFileSync("clang", [
      "-std=gnu23",
      "-O2",
      "-shared",
      "-fPIC",
      "-I",
      headers,
      code,
      "-o",
      join(directory, `${feature}.so`),
    ]);
  }
  return directory;
}

function runsOn(feature, target) {
  const attribute = /^-targets\(\[(.*)\]\)/m.exec(readFileSync(join(SOURCES, `${feature}.erl`), "utf8"));
  return attribute === null || attribute[1].split(/,\s*/).includes(target.name);
}

/** Gives the time in milliseconds and the checksum of each line, by its label. */
async function measure(target, flags, feature, cwd) {
  const args = [...flags, "-noshell", "-pa", ".", "-run", "features", "main", feature];
  const outcome = await target.run(args, { cwd, timeout: TIMEOUT });
  if (outcome.status !== 0) reportFailure(target, feature, outcome);
  const lines = outcome.stderr.matchAll(/^(.*)\t(\d+)\t(\d+)$/gm);
  return new Map([...lines].map(([, label, best, checksum]) => [label, { time: best / 1000, checksum }]));
}

function cell(measured, reference) {
  if (measured === undefined) return "-";
  if (measured.checksum === reference.checksum) {
    return figure(measured.time, 1, 9) + figure(measured.time / reference.time, 2, 7);
  }
  process.exitCode = 1;
  return "wrong result";
}

export async function printFeatures(otp, targets, flags, features) {
  printRow(
    "",
    "OTP ms",
    targets.map(({ name }) => `${name} ms, ratio`),
    LABEL_WIDTH,
  );
  for (const feature of features) {
    const directory = compile(feature);
    const references = await measure(otp, [], feature, directory);
    const columns = [];
    for (const target of targets) {
      const schedulers = target.name === "native" ? ["+S", "1"] : [];
      const arguments_ = [...flags, ...schedulers];
      columns.push(
        runsOn(feature, target) ? await measure(target, arguments_, feature, directory) : new Map(),
      );
    }
    for (const [label, reference] of references) {
      const cells = columns.map((column) => cell(column.get(label), reference));
      printRow(`${feature.slice(2)}: ${label}`, figure(reference.time, 1, 8), cells, LABEL_WIDTH);
    }
  }
  console.log();
}
