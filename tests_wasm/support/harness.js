import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { commandTarget, native, node, wasi } from "../../tools/targets/index.js";
import { beamOf } from "./programs.js";

/** Whether the long runs are wanted too. */
export const FULL = process.env.CLAUSE_FULL_TESTS === "1";

/** Only there to end a program that hangs. It is shorter than Jest's, so the output so far is shown. */
export const TIMEOUT = FULL ? 600_000 : 300_000;

export const TIERS = ["interpreter", "adaptive", "compiled"];

/** A list of one target, or of none if no such binary was built. */
export const SANITIZED = [process.env.CLAUSE_SANITIZED_BINARY]
  .filter(Boolean)
  .map((binary) => commandTarget("sanitized", "native-asan", [binary]));

/** The targets that have a command line. */
export const COMMANDS = [native, node, wasi];

/** The same target, with runtime flags before every command line. */
export function withFlags(target, ...flags) {
  return {
    name: [target.name, ...flags].join(" "),
    run: (args, options) => target.run([...flags, ...args], options),
    start: (args, options) => target.start([...flags, ...args], options),
  };
}

export const readBeam = (name) => readFileSync(beamOf(name));

/** The outcome of a program that prints `stdout` and ends normally. */
export const success = (stdout) => ({ status: 0, stdout, stderr: "" });

export function writeFiles(directory, files) {
  for (const [name, contents] of Object.entries(files)) {
    mkdirSync(dirname(join(directory, name)), { recursive: true });
    writeFileSync(join(directory, name), contents);
  }
}

/** Calls `use` with a new directory that holds `files`, and removes it afterwards. */
export async function inDirectory(files, use) {
  const directory = realpathSync(mkdtempSync(join(tmpdir(), "clause-test-")));
  try {
    writeFiles(directory, files);
    return await use(directory);
  } finally {
    rmSync(directory, { recursive: true, force: true });
  }
}

/** Runs a command line in a directory of its own. */
export function run(target, args, { files = {}, ...options } = {}) {
  return inDirectory(files, (cwd) => target.run(args, { cwd, timeout: TIMEOUT, ...options }));
}

/** Runs a module of tests_wasm/fixtures as a script. */
export function runFixture(target, name, args = [], options = {}) {
  return run(target, [`${name}.beam`, ...args], { files: { [`${name}.beam`]: readBeam(name) }, ...options });
}

/** Calls `use` with a running fixture, which is killed afterwards. */
export async function withFixture(target, name, args, use) {
  const child = target.start([beamOf(name), ...args], { timeout: TIMEOUT });
  try {
    return await use(child);
  } finally {
    child.kill("SIGKILL");
  }
}

/** Resolves once `stream` has given `expected`, and leaves what follows in it. */
export async function readUntil(stream, expected) {
  let seen = "";
  for await (const chunk of stream.iterator({ destroyOnReturn: false })) {
    seen += chunk;
    if (seen.includes(expected)) return;
  }
  throw new Error(`The output ended without ${JSON.stringify(expected)}: ${seen}`);
}
