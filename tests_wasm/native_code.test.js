// NIF libraries and drivers in C. Each program of tests_native/native_code does the same on OTP and natively.
import { execFile } from "node:child_process";
import { cpSync, readdirSync } from "node:fs";
import { basename, join } from "node:path";
import { promisify } from "node:util";
import { compileChanged } from "../tools/targets/erlc.js";
import { commandTarget, native, node, wasi } from "../tools/targets/index.js";
import { inProject } from "../tools/targets/paths.js";
import { inDirectory, run, SANITIZED, success, TIMEOUT, withFlags } from "./support/harness.js";

const SOURCES = inProject("tests_native/native_code");
const BUILT = inProject("build/native_code");
const HEADERS = join(process.env.CLAUSE_CACHE, "otp/lib/erlang/usr/include");
const JIFFY = join(process.env.CLAUSE_CACHE, "jiffy");

const escript = commandTarget("OTP", undefined, ["escript"]);
const TARGETS = [native, withFlags(native, "--gc-stress"), withFlags(native, "+S", "4:4"), ...SANITIZED];

const outputOf = async (program, ...args) => (await promisify(execFile)(program, args)).stdout;
const sourcesEndingIn = (suffix) =>
  readdirSync(SOURCES)
    .filter((name) => name.endsWith(suffix))
    .map((name) => join(SOURCES, name));

beforeAll(async () => {
  compileChanged(sourcesEndingIn(".erl"), BUILT);
  const flags = ["-std=gnu23", "-shared", "-fPIC", "-isystem", HEADERS];
  const build = (source) =>
    outputOf("clang", ...flags, source, "-o", join(BUILT, `${basename(source, ".c")}.so`));
  await Promise.all(sourcesEndingIn(".c").map(build));
});

function runProgram(target, name, ...args) {
  return inDirectory({}, (cwd) => {
    cpSync(BUILT, cwd, { recursive: true });
    return target.run([`${name}.beam`, ...args], { cwd, env: { ERL_FLAGS: "+A 4" }, timeout: TIMEOUT });
  });
}

test.each(["nif_terms", "nif_processes", "nif_loading", "driver_ports", "driver_loading"])(
  "%s",
  async (name) => {
    const [expected, ...outcomes] = await Promise.all(
      [escript, ...TARGETS].map((target) => runProgram(target, name)),
    );
    expect(expected).toMatchObject({ status: 0 });
    expect(outcomes).toEqual(TARGETS.map(() => expected));
  },
);

test("a process in a scheduled NIF runs the code of its module", async () => {
  expect(await runProgram(native, "nif_loading", "spin")).toEqual(success(""));
});

test("the program exports all that OTP's headers declare", async () => {
  const headers = ["erl_nif.h", "erl_driver.h"].flatMap((name) => ["-include", join(HEADERS, name)]);
  const declarations = await outputOf("clang", "-E", "-P", ...headers, "-x", "c", "/dev/null");
  const marked = /visibility\("default"\)\)\) extern [^;(]*?(\w+) *[(;]/g;
  const declared = [...declarations.matchAll(marked)].map((match) => match[1]);
  const exported = await outputOf("llvm-nm", "--dynamic", "--defined-only", "-j", inProject("dist/clause"));
  expect(declared.length).toBeGreaterThan(280);
  expect(declared.filter((name) => !exported.split("\n").includes(name))).toEqual([]);
});

test("jiffy passes its own tests", async () => {
  await outputOf(inProject("tools/install/jiffy.sh"));
  const suites = readdirSync(join(JIFFY, "ebin")).filter((name) => name.endsWith("_tests.beam"));
  const call = `ok = eunit:test([${suites.map((name) => basename(name, ".beam"))}], [{scale_timeouts, 60}]), halt()`;
  const outcome = await native.run(["-noshell", "-pa", "ebin", "-eval", call], {
    cwd: JIFFY,
    timeout: TIMEOUT,
  });
  expect(outcome).toEqual(success(expect.stringMatching(/All \d{3,} tests passed/)));
});

test.each([node, wasi])("$name refuses shared objects", async (target) => {
  const script = `main(_) ->
    {error, {load_failed, _}} = erlang:load_nif("library", 0),
    {error, {open_error, _} = Reason} = erl_ddll:load(".", driver),
    io:put_chars(erl_ddll:format_error(Reason)).`;
  const files = { "refused.erl": `-module(refused).\n-export([main/1]).\n${script}\n` };
  expect(await run(target, ["refused.erl"], { files })).toEqual(success("this host has no shared objects"));
});
