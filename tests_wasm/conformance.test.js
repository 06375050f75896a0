// A quick share of OTP's own test cases. ./dev conformance runs them all.
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { closeChromium } from "../tools/targets/chromium.js";
import { chromium, native, node, wasi } from "../tools/targets/index.js";
import { inProject } from "../tools/targets/paths.js";
import { run, TIMEOUT } from "./support/harness.js";

function readTable(name) {
  const lines = readFileSync(inProject("conformance", name), "utf8").split("\n");
  return lines.filter((line) => /^[^#]/.test(line)).map((line) => line.split(/ +/));
}

const CASES = readTable("cases.txt");
const LEFT_OUT = readTable("expected_failures.txt").filter(([, , , targets]) => targets !== "wasi");
const SUITES = readTable("quick.txt").map(([app, suite, where, ...timed]) => ({ app, suite, where, timed }));
const PORTABLE = SUITES.filter(({ where }) => where === "everywhere");

const casesIn = (table, { app, suite }) =>
  table.filter((row) => row[0] === app && row[1] === suite).map((row) => row[2]);

/** The suite, its data and the modules that all suites of its application share. */
function filesOf({ app, suite }) {
  const directory = join(process.env.CLAUSE_CACHE, "conformance", `${app}_test`);
  const names = readdirSync(directory, { recursive: true })
    .filter((name) => name.startsWith(suite) || !name.includes("_SUITE"))
    .filter((name) => statSync(join(directory, name)).isFile());
  return Object.fromEntries(names.map((name) => [name, readFileSync(join(directory, name))]));
}

beforeAll(() => {
  execFileSync(inProject("tools/install/otp_suites.sh"), [inProject("conformance/quick.txt")]);
});

afterAll(closeChromium);

describe.each([
  ["native", native, SUITES],
  ["node", node, PORTABLE],
  ["wasi", wasi, PORTABLE],
  ["chromium", chromium, PORTABLE],
])("%s:", (_, target, suites) => {
  test.concurrent.each(suites)("$app $suite", async (entry) => {
    const leftOut = [...casesIn(LEFT_OUT, entry), ...entry.timed];
    const cases = casesIn(CASES, entry).filter((name) => !leftOut.includes(name));
    const runner = ["-run", "suite_runner", "main", ".", entry.suite, `limit=${TIMEOUT}`];
    const { stdout } = await run(target, ["-noshell", "-pa", ".", ...runner, ...cases], {
      files: filesOf(entry),
      env: { LC_ALL: "C.UTF-8" },
    });
    expect(stdout).toContain(`\n${cases.length} passed, 0 failed, 0 skipped\n`);
  });
});
