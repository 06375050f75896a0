// Files as editors and other tools save them: see docs/input.md. Scripts themselves are in scripts.test.js.
import { join } from "node:path";
import { commandTarget, native } from "../tools/targets/index.js";
import { withInstance } from "./support/embedding.js";
import { COMMANDS, inDirectory, run, success, TIMEOUT } from "./support/harness.js";
import { description, module } from "./support/projects.js";

const fromWindows = (text) => `\uFEFF${text.replaceAll("\n", "\r\n")}`;
const failure = (message) => expect.objectContaining({ stdout: "", stderr: expect.stringMatching(message) });

const HEADER = '-define(WORD, "é").\n';
const SOURCE = module("p", '-include("p.hrl").\nmain(_) -> io:write(?WORD).');

describe.each(COMMANDS)("on $name", (target) => {
  test.concurrent("a script from standard input, and its header", async () => {
    const options = { input: fromWindows(SOURCE), files: { "p.hrl": fromWindows(HEADER) } };
    expect(await run(target, ["-"], options)).toEqual(success("[233]"));
  });

  test.concurrent("a file of flags, and of settings", async () => {
    const files = {
      "vm.args": fromWindows("-noshell\n-eval halt(3).\n"),
      "sys.config": fromWindows("[].\n"),
    };
    expect(await run(target, ["-args_file", "vm.args"], { files })).toEqual({
      status: 3,
      stdout: "",
      stderr: "",
    });
    expect(await run(target, ["-config", "sys", "-noshell"], { files })).toEqual(
      failure(/sys.config .*byte order mark/),
    );
  });
});

test.concurrent.each([
  ["UTF-16", Buffer.from(`\uFEFF${HEADER}`, "utf16le"), /p.hrl:1:1: .*save the file as UTF-8/],
  ["Latin-1 that does not say so", Buffer.from(HEADER, "latin1"), /p.hrl:1:\d+: .*coding: latin-1/],
  ["another character than the mark", `\u200B${HEADER}`, /p.hrl:1:1: illegal character/],
])("a header in %s is refused", async (_, header, cause) => {
  const files = { "src/p.erl": SOURCE, "src/p.hrl": header };
  for (const args of [["src/p.erl"], ["compile", "src/p.erl"], ["build", "--target", "web"]]) {
    expect(await run(native, args, { files })).toEqual(failure(cause));
  }
});

test.concurrent("clause compile takes a source and a header from Windows", () =>
  inDirectory({ "p.erl": fromWindows(SOURCE), "p.hrl": fromWindows(HEADER) }, async (cwd) => {
    expect(await native.run(["compile", "p.erl"], { cwd, timeout: TIMEOUT })).toEqual(success(""));
    expect(await native.run(["p.beam"], { cwd, timeout: TIMEOUT })).toEqual(success("[233]"));
  }),
);

test.concurrent("a project's Makefile, header and grammar", () => {
  const files = {
    Makefile: fromWindows("PROJECT = p\ninclude erlang.mk\n"),
    "src/p.hrl": fromWindows(HEADER),
    "src/g.yrl": fromWindows("Nonterminals all.\nTerminals one.\nRootsymbol all.\nall -> one : 1.\n"),
    "src/p.erl": module(
      "p",
      '-include("p.hrl").\nmain(_) -> io:write({?WORD, g:parse([{one, 1}]), application:load(p)}).',
    ),
  };
  return inDirectory(files, async (cwd) => {
    const clause = (...args) => native.run(args, { cwd, timeout: TIMEOUT });
    expect(await clause(".")).toEqual(success("{[233],{ok,1},{error,{already_loaded,p}}}"));
    expect(await clause("build", "--target", "web")).toEqual(success(""));
  });
});

test("sources, headers and expressions given to the JavaScript API", () =>
  withInstance({ files: { "/p.hrl": fromWindows(HEADER) } }, async (vm) => {
    const source = fromWindows(module("p", '-include("/p.hrl").\nword() -> hd(?WORD).'));
    for (const code of [source, Buffer.from(source), Buffer.from(source, "utf16le")]) {
      await vm.load(code);
      expect(await vm.call("p", "word")).toBe(233);
    }
    expect(await vm.eval(fromWindows("X = 1,\nX + 1.\n"))).toBe(2);
  }));

describe("the files of a release", () => {
  const project = (more) => ({
    "src/p.app.src": description("p"),
    "src/p.erl": module("p", "main(_) -> io:write(lists:sort(application:get_all_env(p)))."),
    ...more,
  });
  const TEMPLATE = project({
    "config/sys.config.src": fromWindows("[{p, [{port, ${PORT}},\n {size, ${SIZE:-3}}]}].\n"),
  });

  test.concurrent.each(COMMANDS)("sys.config.src is filled in on $name", async (target) => {
    expect(await run(target, ["."], { files: TEMPLATE, env: { PORT: "80" } })).toEqual(
      success("[{port,80},{size,3}]"),
    );
  });

  test.concurrent("a built program fills it in when it runs", () =>
    inDirectory(TEMPLATE, async (cwd) => {
      const build = ["build", "--target", "native"];
      expect(await native.run(build, { cwd, env: { PORT: "1" }, timeout: TIMEOUT })).toEqual(success(""));
      const program = (env) =>
        commandTarget("built", "native", [join(cwd, "p")]).run([], { env, timeout: TIMEOUT });
      expect(await program({ PORT: "2", SIZE: "4" })).toEqual(success("[{port,2},{size,4}]"));
      expect(await program({ PORT: undefined })).toEqual(
        failure(/sys.config.src:1: syntax error.*; PORT is not set/),
      );
    }),
  );

  test.concurrent("the flags of vm.args that are not applied are named", async () => {
    const files = project({ "config/vm.args": "-sname p\n## -heart\n+K true\n-env A b\n-p port 1\n" });
    const stderr = expect.stringMatching(/^clause: going on without -env, -p of .*vm.args/);
    expect(await run(native, ["."], { files })).toEqual({ status: 0, stdout: "[]", stderr });
  });

  test.concurrent("warnings_as_errors is named where it would count, and can be enforced", () => {
    const files = project({
      "rebar.config": "{erl_opts, [warnings_as_errors]}.",
      "src/q.erl": module("q", "f(X) -> 1."),
    });
    return inDirectory(files, async (cwd) => {
      const clause = (env) => native.run(["."], { cwd, env, timeout: TIMEOUT });
      const stderr = expect.stringMatching(/q.erl has warnings; going on despite warnings_as_errors/);
      expect(await clause({})).toEqual({ status: 0, stdout: "[]", stderr });
      expect(await clause({ ERL_COMPILER_OPTIONS: "warnings_as_errors" })).toEqual(
        failure(/compilation errors/),
      );
    });
  });
});
