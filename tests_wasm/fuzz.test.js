// Short runs of the fuzz targets, from fixed seeds: see docs/fuzzing.md.
import { execFile } from "node:child_process";
import { readdirSync, rmSync } from "node:fs";
import { promisify } from "node:util";
import { compileChanged } from "../tools/targets/erlc.js";
import { native, node, wasi } from "../tools/targets/index.js";
import { inProject } from "../tools/targets/paths.js";
import { COMMANDS, SANITIZED, success, TIMEOUT, withFlags } from "./support/harness.js";

const EBIN = inProject("build/tests/fuzz/ebin");
const DRIVER = `${EBIN}/fuzz.beam`;

async function onOtp(...args) {
  const env = { ...process.env, ERL_FLAGS: `+S 1 -pa ${EBIN}` };
  return (await promisify(execFile)("escript", [DRIVER, ...args], { env })).stdout;
}

async function seeds(name) {
  const folder = inProject("build/tests/fuzz", name);
  rmSync(folder, { recursive: true, force: true });
  await onOtp("seed", name, folder, "1");
  return folder;
}

const onClause = (target, ...args) => target.run(["-pa", EBIN, DRIVER, ...args], { timeout: TIMEOUT });

async function expectOutcomesOfOtp(targets, ...args) {
  const expected = await onOtp(...args);
  expect(expected).not.toBe("");
  for (const target of targets) {
    expect([target.name, await onClause(target, ...args)]).toEqual([target.name, success(expected)]);
  }
}

beforeAll(() => {
  const own = readdirSync(inProject("tests_native/fuzz")).filter((name) => name.endsWith(".erl"));
  const sources = [
    ...own.map((name) => inProject("tests_native/fuzz", name)),
    ...["archive", "source"].map((name) => inProject(`library/clause_${name}.erl`)),
  ];
  compileChanged(sources, EBIN);
});

test.concurrent.each(["external", "packets", "match_specs"])(
  "damaged %s do what they do on OTP",
  async (name) => expectOutcomesOfOtp([...COMMANDS, ...SANITIZED], "mutate", name, await seeds(name), "2000"),
);

test.concurrent("generated programs do what they do on OTP, in each tier", async () => {
  const tiers = [native, node].flatMap((target) => [target, withFlags(target, "--tier=compiled")]);
  await expectOutcomesOfOtp([...tiers, wasi, ...SANITIZED], "replay", "programs", await seeds("programs"));
});

test.concurrent("damaged modules are refused, or else loaded and compiled", async () => {
  const folder = await seeds("loader");
  for (const target of [native, node, ...SANITIZED]) {
    const { status, stdout, stderr } = await onClause(target, "mutate", "loader", folder, "2000");
    expect({ status, stderr }).toEqual({ status: 0, stderr: "" });
    expect(new Set(stdout.match(/\d+$/gm)).size).toBe(2);
  }
});
