// `clause FILE [ARGS]` behaves as escript does, and compiles as erlc does, on every target.
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { native } from "../tools/targets/index.js";
import {
  COMMANDS,
  FULL,
  inDirectory,
  readBeam,
  run,
  runFixture,
  SANITIZED,
  success,
} from "./support/harness.js";

const moduleOf = (name, exports, body) => `-module(${name}).\n-export([${exports}]).\n${body}\n`;
const SHOW = 'main(Arguments) -> io:format("~w~n", [{?LINE, Arguments}]).';
const SHEBANG = "#!/usr/bin/env escript\n";
const accented = moduleOf("app", "main/1", 'main(_) -> io:format("~w~n", ["é"]).');

function archiveScript() {
  const create = `escript:create("out", [shebang, {emu_args, "-escript main script"},
                                         {archive, ["script.beam"], []}]), halt().`;
  return inDirectory({ "script.beam": readBeam("script") }, (cwd) => {
    execFileSync("erl", ["-noshell", "-eval", create], { cwd });
    return readFileSync(`${cwd}/out`);
  });
}

describe.each([...COMMANDS, ...SANITIZED])("on $name", (target) => {
  const runSource = (name, source, ...args) => run(target, [name, ...args], { files: { [name]: source } });

  test.concurrent("arguments reach main/1 untouched", async () => {
    const args = ["two words", "", "-noshell", "--help", "+S", "--", "-extra", "é'\"\\"];
    const expected = String.raw`["two words",[],"-noshell","--help","+S","--","-extra","é'\"\\"]`;
    expect(await runFixture(target, "script", args)).toEqual(success(`${expected}\n`));
  });

  test.concurrent("standard input is read to its end", async () => {
    const input = `${"a longer line of text\n".repeat(10_000)}no newline`;
    expect(await runFixture(target, "script", ["cat"], { input })).toEqual(success(input));
    expect(await runFixture(target, "script", ["cat"])).toEqual(success(""));
  });

  test.concurrent("the two output streams are apart, and in UTF-8", async () => {
    const outcome = await runFixture(target, "script", ["both_streams"]);
    expect(outcome).toEqual({ status: 0, stdout: "out λ😀\n", stderr: "error\n" });
  });

  test.concurrent("the environment is visible", async () => {
    const outcome = await runFixture(target, "script", ["getenv", "COLOUR"], { env: { COLOUR: "a=é" } });
    expect(outcome).toEqual(success('"a=é"\n'));
  });

  test.concurrent.each([0, 3, 200])("halt(%i) flushes the output and sets the status", async (status) => {
    const outcome = await runFixture(target, "script", ["halt", String(status)]);
    expect(outcome).toEqual({ status, stdout: "before", stderr: "" });
  });

  test.concurrent.each(["error", "exit", "throw"])("an uncaught %s is reported, with 127", async (kind) => {
    const { status, stdout, stderr } = await runFixture(target, "script", ["raise", kind]);
    expect({ status, stdout }).toEqual({ status: 127, stdout: "" });
    expect(stderr).toContain(`escript: exception ${kind}: {boom,1}\n`);
    expect(stderr).toMatch(/in function {2}script:main\/1 \(.*script\.erl:9\)/);
  });

  test.concurrent("a missing or damaged file is reported", async () => {
    const missing = await run(target, ["missing.erl"]);
    expect(missing).toMatchObject({ status: 1, stderr: expect.stringContaining("missing.erl") });
    const damaged = await runSource("script.beam", readBeam("script").subarray(0, 200));
    expect(damaged).toMatchObject({ status: 127, stderr: expect.stringMatching(/\S/) });
  });

  test.concurrent("- reads the source from standard input", async () => {
    const input = moduleOf("app", "main/1", SHOW);
    expect(await run(target, ["-", "a"], { input })).toEqual(success("{3,[[97]]}\n"));
  });

  test.concurrent("a crash in a source file names its true line", async () => {
    const { status, stderr } = await runSource(
      "app.erl",
      moduleOf("app", "main/1", "main(_) ->\n  error(no)."),
    );
    expect(status).toBe(127);
    expect(stderr).toContain("escript: exception error: no\n  in function  app:main/1 (app.erl:4)\n");
  });

  test.concurrent("compile errors are erlc's", async () => {
    const { status, stdout, stderr } = await runSource(
      "app.erl",
      moduleOf("app", "main/1", "main(_) ->\n    X."),
    );
    expect(status).toBe(127);
    expect(stdout + stderr).toContain(
      "app.erl:4:5: variable 'X' is unbound\n%    4|     X.\n%     |     ^\n",
    );
  });

  test.concurrent("an escript may hold a .beam file or an archive", async () => {
    const withBeam = Buffer.concat([Buffer.from(SHEBANG), readBeam("script")]);
    expect(await runSource("script.escript", withBeam, "a")).toEqual(success('["a"]\n'));
    expect(await runSource("tool.escript", await archiveScript(), "a")).toEqual(success('["a"]\n'));
  });

  // Each of the rest runs the Erlang compiler, and exercises code that is the same on all targets.
  if (target !== native && !FULL) return;

  const say = (name, arguments_) => `${name}(${arguments_}) -> io:put_chars("${name}(${arguments_})").\n`;
  test.concurrent.each([
    ["main(_)", "main/1, main/0, start/0", say("main", "_") + say("main", "") + say("start", "")],
    ["main()", "main/0, start/0", say("main", "") + say("start", "")],
    ["start()", "start/0", say("start", "")],
  ])("%s is the entry point among %s", async (entry, exports, body) => {
    expect(await runSource("app.erl", moduleOf("app", exports, body))).toEqual(success(entry));
  });

  test.concurrent("a module without an entry point is refused", async () => {
    const outcome = await runSource("app.erl", moduleOf("app", "other/0", "other() -> ok."));
    expect(outcome).toMatchObject({ status: 127, stderr: expect.stringContaining("main/1") });
  });

  const plain = moduleOf("app", "main/1", SHOW);
  test.concurrent.each([
    ["a byte order mark", "app.erl", `\uFEFF${plain}`, "{3,[]}\n"],
    ["CRLF line ends", "app.erl", plain.replaceAll("\n", "\r\n"), "{3,[]}\n"],
    ["a shebang line", "app.erl", SHEBANG + plain, "{4,[]}\n"],
    ["a shebang and CR line ends", "app.erl", (SHEBANG + plain).replaceAll("\n", "\r"), "{4,[]}\n"],
    ["UTF-16 text", "app.erl", Buffer.from(`\uFEFF${accented}`, "utf16le"), "[233]\n"],
    ["UTF-8 text", "app.erl", accented, "[233]\n"],
    ["Latin-1 text", "app.erl", Buffer.from(`%% coding: latin-1\n${accented}`, "latin1"), "[233]\n"],
    ["an odd path", "a dir/é 'x' $y;/app.erl", plain, "{3,[]}\n"],
    ["a name that is not its module's", "my-app (1).erl", plain, "{3,[]}\n"],
    ["only main/1 after the shebang", "tool.escript", `${SHEBANG}${SHOW}\n`, "{2,[]}\n"],
    ["a shebang and no extension", "tool", `${SHEBANG}${SHOW}\n`, "{2,[]}\n"],
  ])("a file with %s runs", async (_, name, source, output) => {
    expect(await runSource(name, source)).toEqual(success(output));
  });

  test.concurrent.each([
    ["Latin-1 text that does not say so", Buffer.from(accented, "latin1"), /app\.erl:3: .*coding: latin-1/],
    ["the name of a loaded OTP module", moduleOf("lists", "main/1", SHOW), /lists is a module of Erlang/],
  ])("a file with %s is refused", async (_, source, cause) => {
    const outcome = await runSource("app.erl", source);
    expect(outcome).toEqual({ status: 127, stdout: "", stderr: expect.stringMatching(cause) });
  });

  test.concurrent("includes are found beside the source and in OTP", async () => {
    const body = `-include("local.hrl").
                  -include_lib("kernel/include/file.hrl").
                  main(_) -> io:write({?ANSWER, #file_info.size}).`;
    const files = {
      "src/app.erl": moduleOf("app", "main/1", body),
      "src/local.hrl": "-define(ANSWER, 42).\n",
    };
    expect(await run(target, ["src/app.erl"], { files })).toEqual(success("{42,2}"));
  });

  test.concurrent("the %%! line of an escript gives flags", async () => {
    const source = `${SHEBANG}%%! -pa ebin -colour teal\nmain(_) -> script:show(init:get_argument(colour)).\n`;
    const files = { "tool.escript": source, "ebin/script.beam": readBeam("script") };
    expect(await run(target, ["tool.escript"], { files })).toEqual(success('{ok,[["teal"]]}\n'));
  });
});
