// The benchmarks give OTP's checksums on every engine.
import { readFileSync } from "node:fs";
import { BENCHMARK_DIRECTORY, CHECKSUMS } from "../bench/programs.js";
import { closeChromium } from "../tools/targets/chromium.js";
import { node, TARGETS } from "../tools/targets/index.js";
import { FULL, readBeam, run, SANITIZED, success, withFlags } from "./support/harness.js";

const LONG = [withFlags(node, "--tier=interpreter"), withFlags(node, "--tier=compiled"), ...SANITIZED];

const names = [...CHECKSUMS.keys()];
const expected = names.map((name) => `${name} ${CHECKSUMS.get(name)}\n`).join("");
const files = {
  "checksums.beam": readBeam("checksums"),
  ...Object.fromEntries(
    names.map((name) => [`${name}.beam`, readFileSync(`${BENCHMARK_DIRECTORY}/${name}.beam`)]),
  ),
};

afterAll(closeChromium);

test.concurrent.each([...TARGETS, ...(FULL ? LONG : [])])("checksums on $name", async (target) => {
  const args = ["-noshell", "-pa", ".", "-run", "checksums", "main", ...names];
  const outcome = await run(target, args, { files });
  expect(outcome).toEqual(success(expected));
});
