// Other people's code, unmodified: the tests of Erlang libraries, and projects in Elixir and Gleam.
import { cpSync, mkdtempSync, readFileSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { closeChromium, withPage } from "../tools/targets/chromium.js";
import { native, underNodeWasi, wasi } from "../tools/targets/index.js";
import { ELIXIR_LIBRARY, install, installLanguages, LANGUAGES_PATH } from "../tools/targets/languages.js";
import { inProject } from "../tools/targets/paths.js";
import { runProcess } from "../tools/targets/process.js";
import { COMMANDS, FULL, inDirectory, success, TIMEOUT } from "./support/harness.js";

describe("EUnit", () => {
  beforeAll(() => install("erlang_libraries.sh"));

  // The summaries are OTP's. Poolboy's tests sleep for a quarter of a minute. Of Erlware's, three run Git and one
  // makes a link to an absolute name, which WASI does not allow.
  const LIBRARIES = [
    { library: "getopt", summary: "All 101 tests passed.", quick: COMMANDS },
    { library: "luerl", summary: "All 14 tests passed.", quick: [native] },
    {
      library: "erlware-commons",
      needs: ["cf"],
      summary: "All 231 tests passed.",
      underWasi: "Failed: 4.  Skipped: 0.  Passed: 227.",
      quick: [],
    },
    { library: "poolboy", summary: "All 20 tests passed.", quick: [] },
  ];
  const cases = LIBRARIES.flatMap((row) =>
    (FULL ? COMMANDS : row.quick).map((target) => ({ ...row, target })),
  );
  const copy = (name, to) =>
    cpSync(join(process.env.CLAUSE_CACHE, "sources", `erlang-${name}`), to, { recursive: true });

  test.concurrent.each(cases)(
    "$library on $target.name",
    ({ library, needs = [], summary, underWasi, target }) =>
      inDirectory({}, async (cwd) => {
        copy(library, cwd);
        for (const name of needs) copy(name, join(cwd, "deps", name));
        const outcome = await target.run(["test"], {
          cwd,
          env: { EUNIT: "{scale_timeouts, 60}" },
          timeout: TIMEOUT,
        });
        expect(outcome.stdout).toContain((target === wasi && underWasi) || summary);
      }),
  );
});

describe("other languages", () => {
  const cwd = realpathSync(mkdtempSync(join(tmpdir(), "clause-languages-")));
  const options = { cwd, env: { ERL_LIBS: ELIXIR_LIBRARY }, timeout: TIMEOUT };
  const PROJECTS = [
    {
      name: "tally",
      compile: ["mix", "compile"],
      args: ["a Café café", "to be"],
      output: '%{"be" => 1, "café" => 2, "to" => 1}\nThe squares add up to 385\n[warning] counted 2 lines\n',
    },
    { name: "greeter", compile: ["gleam", "build"], args: [], output: "Hello, Zoë\nHello, all 12\n" },
  ];

  beforeAll(async () => {
    installLanguages();
    cpSync(inProject("tests_wasm/projects"), cwd, { recursive: true });
    for (const { name, compile } of PROJECTS) {
      const outcome = await runProcess(compile, { cwd: join(cwd, name), env: { PATH: LANGUAGES_PATH } });
      if (outcome.status !== 0) throw new Error(outcome.stdout + outcome.stderr);
    }
  });

  afterAll(async () => {
    await closeChromium();
    rmSync(cwd, { recursive: true, force: true });
  });

  async function build(name, target) {
    const file = join(cwd, `${name}.${target}`);
    expect(await native.run(["build", name, "--target", target, "-o", file], options)).toMatchObject({
      status: 0,
    });
    return file;
  }

  describe.each(PROJECTS)("$name", ({ name, args, output }) => {
    test.concurrent.each(COMMANDS)("runs on $name", async (target) => {
      expect(await target.run([name, ...args], options)).toEqual(success(output));
    });

    (FULL ? test.concurrent : test.skip)("runs as one file", async () => {
      const built = underNodeWasi("built", await build(name, "wasi"), { isConfined: true });
      expect(await built.run(args, { timeout: TIMEOUT })).toEqual(success(output));
    });

    test("runs in a browser", async () => {
      const bundle = readFileSync(await build(name, "web"), "base64");
      const inPage = async ({ bundle, args }) => {
        const { Clause } = await import("/dist/js/browser/index.js");
        let printed = "";
        const vm = await Clause.start({ stdout: (text) => (printed += text) });
        const { exitCode } = await vm.run(
          Uint8Array.from(atob(bundle), (byte) => byte.charCodeAt(0)),
          { args },
        );
        return { exitCode, printed };
      };
      const outcome = await withPage("/", (page) => page.evaluate(inPage, { bundle, args }));
      expect(outcome).toEqual({ exitCode: 0, printed: output });
    });
  });

  test.concurrent.each(FULL ? COMMANDS : [native])("ExUnit runs on $name", async (target) => {
    const args = ["-noshell", "-s", "elixir", "start_cli", "-extra", "tally/test/tally_test.exs"];
    expect(await target.run(args, options)).toEqual(success(expect.stringContaining("3 tests, 0 failures")));
  });
});
