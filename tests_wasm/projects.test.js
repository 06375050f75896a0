// `clause PROJECT`, `clause compile` and `clause test`.
import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, renameSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { chromium, native, wasmtime } from "../tools/targets/index.js";
import { closeChromium } from "../tools/targets/chromium.js";
import { outcomeOf } from "../tools/targets/process.js";
import {
  COMMANDS,
  FULL,
  inDirectory,
  readUntil,
  run,
  success,
  TIMEOUT,
  writeFiles,
} from "./support/harness.js";
import { below, description, module, SHOP, shopOutput, stamper } from "./support/projects.js";

afterAll(closeChromium);

/** Calls `use` with a function that runs the target in a directory of `files`, and with that directory. */
const withProject = (target, files, use) =>
  inDirectory(files, (cwd) =>
    use((args, options) => target.run(args, { cwd, timeout: TIMEOUT, ...options }), cwd),
  );

const printing = (name, expression, attributes = "") =>
  module(name, `${attributes}\nmain(_) -> io:format("~p~n", [${expression}]).`);

const failure = (pattern) => ({
  status: 1,
  stdout: expect.any(String),
  stderr: expect.stringMatching(pattern),
});

const CALCULATOR = {
  "src/calc_lexer.xrl":
    "Definitions.\nRules.\n[0-9]+ : {token, {int, TokenLine, list_to_integer(TokenChars)}}.\n\\+ : {token, {'+', TokenLine}}.\nErlang code.\n",
  "src/calc_parser.yrl":
    "Nonterminals sum.\nTerminals int '+'.\nRootsymbol sum.\nsum -> int : element(3, '$1').\nsum -> sum '+' int : '$1' + element(3, '$3').\n",
  "src/calc.erl": printing("calc", 'calc_parser:parse(element(2, calc_lexer:string("1+2+39")))'),
};

const TESTED = {
  "src/sums.erl": module(
    "sums",
    'add(A, B) -> A + B.\n-ifdef(TEST).\n-include_lib("eunit/include/eunit.hrl").\nzero_test() -> 0 = add(0, 0).\n-endif.',
  ),
  "test/sums_tests.erl": module("sums_tests", "two_test() -> 2 = sums:add(1, 1)."),
  "test/sums_SUITE.erl": module("sums_SUITE", '-include_lib("common_test/include/ct.hrl").'),
};

describe.each(COMMANDS)("$name", (target) => {
  const sometimes = FULL || target === native ? test.concurrent : test.skip;

  test.concurrent("runs a project, from a path with spaces and accents", async () => {
    const outcome = await run(target, ["mon café/shop", "a", "-b"], { files: below("mon café/shop", SHOP) });
    expect(outcome).toEqual(success(shopOutput("a", "-b")));
  });

  test.concurrent("tests a project", async () => {
    expect(await run(target, ["test"], { files: TESTED })).toEqual(success("  2 tests passed.\n"));
  });

  test.concurrent("compiles as erlc does", () => {
    const files = {
      "one.erl": printing("one", "{?A, ?B}", '-include("a.hrl").'),
      "in/a.hrl": "-define(A, 1).",
    };
    return withProject(target, files, async (clause) => {
      expect(await clause(["compile", "-o", "in", "-I", "in", "-DB=2", "one.erl"])).toEqual(success(""));
      expect(await clause(["-pa", "in", "one"])).toEqual(success("{1,2}\n"));
      expect(await clause(["compile", "one.erl"])).toEqual(failure(/one.erl:3:.*can't find include file/));
    });
  });

  sometimes("makes scanners and parsers", async () => {
    expect(await run(target, ["calc"], { files: below("calc", CALCULATOR) })).toEqual(success("{ok,42}\n"));
  });

  sometimes("compiles what has changed, and nothing else", () =>
    withProject(target, below("shop", SHOP), async (clause, top) => {
      const ebin = join(top, "shop/_build/clause/run/shop/ebin");
      const change = async (files) => {
        writeFiles(join(top, "shop"), files);
        return (await clause(["shop"])).stdout;
      };
      await change({ "src/spare.erl": module("spare", "") });
      const written = statSync(join(ebin, "priced.beam")).ino;
      expect(await change({ "include/shop.hrl": "-define(TAX, 30).\n" })).toContain("3005 eur 7");
      rmSync(join(top, "shop/src/spare.erl"));
      expect(await change({ "_build/default/lib/money/src/stamper.erl": stamper(8) })).toContain(
        "3005 eur 8",
      );
      expect(readdirSync(ebin)).toEqual(["priced.beam", "shop.app", "shop.beam"]);
      expect(statSync(join(ebin, "priced.beam")).ino).toBe(written);

      expect(await change({ "_build/clause/run/shop/ebin/shop.beam": "" })).toContain("3005 eur 8");

      renameSync(join(top, "shop"), join(top, "moved"));
      expect((await clause(["moved"])).stdout).toContain("open 3005 eur 8");
    }),
  );

  sometimes("runs an escript archive", () =>
    withProject(target, { "tool.erl": printing("tool", "escript:script_name()") }, async (clause, cwd) => {
      const create = `{ok, _, Beam} = compile:file(tool, [binary]),
        ok = escript:create("tool", [shebang, {archive, [{"tool/ebin/tool.beam", Beam}], []}]), halt().`;
      execFileSync("erl", ["-noshell", "-eval", create], { cwd });
      expect(await clause(["tool"])).toEqual(success('"tool"\n'));
    }),
  );
});

test.concurrent("Wasmtime runs a project with only its directory shared", async () => {
  const { stdout } = await run(wasmtime, [".", "a"], { files: SHOP });
  expect(stdout).toBe(shopOutput("a"));
});

test("a browser, which has no links, runs a project", async () => {
  expect(await run(chromium, ["shop"], { files: below("shop", SHOP) })).toEqual(success(shopOutput()));
});

describe("layouts", () => {
  test.concurrent.each([
    [
      "an umbrella, with the settings and headers at its top",
      {
        "rebar.config": "{erl_opts, [{d, 'TOP', 1}, return]}.",
        "include/all.hrl": "-define(ALL, 2).",
        "apps/a_front/src/a_front.app.src": description("a_front", "{applications, [back]}"),
        "apps/a_front/src/cli.erl": printing(
          "cli",
          "?TOP + ?ALL + stamp",
          '-include("all.hrl").\n-compile({parse_transform, stamper}).',
        ),
        "apps/back/src/stamper.erl": stamper(39),
        "apps/idle/src/idle.erl": module("idle", ""),
      },
    ],
    [
      "a rebar.config.script, and other folders of sources",
      {
        "rebar.config": '{src_dirs, ["src", {"more", [{recursive, true}]}]}.',
        "rebar.config.script": "[{erl_opts, [{d, 'SIX', 6}]} | CONFIG].",
        "src/p.app.src": description("p"),
        "src/deep/seven.hrl": "-define(SEVEN, 7).",
        "more/p.erl": printing("p", "?SIX * ?SEVEN", '-include("seven.hrl").'),
      },
    ],
    [
      "erlang.mk",
      {
        Makefile:
          "PROJECT = p\nDEPS = \\\n\thalf $(if $(CI),cover lint)\ndefine PROJECT_ENV\n[{times, 2}]\nendef\n\ninclude erlang.mk\n",
        "src/p_app.erl": module("p_app", "start(_, _) -> persistent_term:put(p, 21), {ok, self()}."),
        "src/p.erl": printing("p", "half:of_it() * application:get_env(p, times, 0)"),
        "deps/half/src/half.erl": module("half", "of_it() -> persistent_term:get(p)."),
      },
    ],
    [
      "a sys.config that names a file from the top of the project",
      {
        "config/sys.config": '["config/more"].',
        "config/more.config": "[{p, [{n, 42}]}].",
        "src/p.app.src": description("p"),
        "src/p.erl": printing("p", "application:get_env(p, n, 0)"),
      },
    ],
    [
      "files with a byte order mark and CRLF, and an editor's leavings",
      {
        "rebar.config": "\ufeff{erl_opts,\r\n []}.\r\n",
        "sys.config": '\ufeff[{p, [{n, 1}]},\r\n "more"].',
        "more.config": "[{p, [{n, 40}]}].",
        "src/p.app.src": `\ufeff${description("p")}`,
        "src/._p.app.src": "\0",
        "src/.#p.erl": "\0",
        "src/two.hrl": "-define(TWO, 2).\r\n",
        "src/p.erl": `\ufeff${printing("p", "application:get_env(p, n, 0) + ?TWO", '-include("two.hrl").').replaceAll("\n", "\r\n")}`,
      },
    ],
  ])("%s", async (_, files) => {
    expect(await run(native, ["."], { files })).toEqual(success("42\n"));
  });

  test.concurrent("a project that cannot be written to is compiled into the user's cache", () => {
    const files = {
      "p/_build": "",
      "p/priv/a": "",
      "p/src/p.erl": printing("p", "file:list_dir(code:priv_dir(p))"),
    };
    return withProject(native, files, async (clause, top) => {
      expect(await clause(["p"], { env: { XDG_CACHE_HOME: top } })).toEqual(success('{ok,["a"]}\n'));
      expect(existsSync(join(top, "clause/projects"))).toBe(true);
    });
  });

  test.concurrent("the command line wins over sys.config", async () => {
    const { stdout } = await run(native, ["-shop", "owner", '"Joe"', "-noshell", "."], { files: SHOP });
    expect(stdout).toMatch(/^Joe open/);
  });
});

const server = (start) => ({
  "src/p.app.src": description("p", "{mod, {p, []}}"),
  "src/p.erl": module("p", `start(_, _) -> ${start}.\nstop(_) -> io:format("stopped~n").`),
});

/** It prints only once the application has started: a signal before that would not reach `stop`. */
const ANNOUNCING = `{ok, spawn_link(fun() ->
  ok = application:ensure_started(p), io:format("up~n"), timer:sleep(infinity) end)}`;

test.concurrent("an application without a main function stays up until it is stopped", () =>
  inDirectory(server(ANNOUNCING), async (cwd) => {
    const child = native.start(["."], { cwd, timeout: TIMEOUT });
    await readUntil(child.stdout, "up\n");
    child.kill("SIGTERM");
    expect(await outcomeOf(child)).toEqual(success(expect.stringContaining("stopped\n")));
  }),
);

test.concurrent.each([
  ["an application that fails to start", server("{error, no_stock}"), /cannot start p:.*no_stock/s],
  ["a missing dependency", { "src/p.app.src": description("p", "{applications, [gone]}") }, /gone is needed/],
  ["a syntax error", { "src/p.erl": "-module(p).\nf( ->" }, /src\/p.erl:2:4: syntax error/],
  ["a misnamed module", { "src/p.erl": "-module(q)." }, /p.erl: the module q must be in a file/],
  ["a module twice", { "src/p.erl": "", "src/old/p.erl": "" }, /are both the module p/],
  ["a bad sys.config", { "src/p.erl": "-module(p).", "sys.config": "[{p, [on]}]." }, /sys.config: on of p/],
  ["a sys.config in itself", { "src/p.erl": "-module(p).", "sys.config": '["sys"].' }, /includes itself/],
  ["a lone option", { "src/p.erl": "", "rebar.config": "{erl_opts, debug_info}." }, /config: erl_opts must/],
  ["a lone directory", { "src/p.erl": "", "rebar.config": '{src_dirs, "src"}.' }, /config: src_dirs must/],
  ["a lone need", { "src/p.app.src": description("p", "{applications, ssl}") }, /src: applications must/],
  ["a path as PROJECT", { "src/p.erl": "", Makefile: "PROJECT = ../../..\ninclude erlang.mk" }, /be a name/],
  ["a damaged module", { "ebin/p.app": description("p"), "ebin/p.beam": "FOR1" }, /p.beam is damaged/],
  ["an uncompiled Mix project", { "mix.exs": "[app: :p]" }, /run 'mix compile'/],
  ["no project", { "notes.txt": "" }, /is no project/],
])("%s is reported", async (_, files, message) => {
  expect(await run(native, ["."], { files })).toEqual(failure(message));
});

test.concurrent("a failed test gives status 1, and modules can be chosen", () => {
  const files = below("p", {
    ...TESTED,
    "test/bad_tests.erl": module("bad_tests", "a_test() -> error(no)."),
  });
  return withProject(native, files, async (clause) => {
    expect(await clause(["test", "p"])).toMatchObject({
      status: 1,
      stdout: expect.stringMatching(/Failed: 1/),
    });
    expect(await clause(["test", "p", "sums_tests"])).toEqual(success("  Test passed.\n"));
  });
});
