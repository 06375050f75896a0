// erl's flags and environment variables, on every target.
import { readFileSync } from "node:fs";
import { inProject } from "../tools/targets/paths.js";
import { COMMANDS, readBeam, run, SANITIZED, success } from "./support/harness.js";

const { version } = JSON.parse(readFileSync(inProject("package.json")));
const HALT = ["-s", "erlang", "halt"];
const show = (expression) => ["-eval", `io:format("~0p~n", [${expression}])`];
const config = '[{kernel, [{colour, "teal"}]}].\n';
const COLOUR = show("application:get_env(kernel, colour)");

/** Each row has the command line between -noshell and the halt, what it prints, and the environment. */
const CASES = [
  ["-eval, in order", [...show("1 + 1"), ...show("second")], "2\nsecond"],
  ["-s, with atoms", ["-pa", "ebin", "-s", "script", "show", "-s", "script", "show", "a"], "nothing\n[a]"],
  ["-run, with strings", ["-pa", "ebin", "-run", "script", "show", "a", "1"], '["a","1"]'],
  ["-pa", ["-pa", "ebin", ...show("filename:basename(hd(code:get_path()))")], '"ebin"'],
  ["-pz", ["-pz", "libs", ...show("filename:basename(lists:last(code:get_path()))")], '"libs"'],
  ["-noinput", ["-noinput", ...show("init:get_argument(noinput)")], "{ok,[[]]}"],
  ["-config", ["-config", "sys", ...COLOUR], '{ok,"teal"}'],
  ["-config with the extension", ["-config", "sys.config", ...COLOUR], '{ok,"teal"}'],
  ["-App Key Value", ["-kernel", "colour", "{rgb,1}", ...COLOUR], "{ok,{rgb,1}}"],
  ["+S", ["+S", "1", ...show("erlang:system_info(schedulers_online)")], "1"],
  ["+S with two numbers", ["+S1:1", ...show("erlang:system_info(schedulers)")], "1"],
  ["a flag of the user's", ["-colour", "a", "b", ...show("init:get_argument(colour)")], '{ok,[["a","b"]]}'],
  ["ERL_FLAGS", COLOUR, "{ok,{a,b}}", { ERL_FLAGS: "  -kernel colour '{a, b}' +S 1" }],
  ["ERL_LIBS", ["-s", "script", "show"], "nothing", { ERL_LIBS: "missing:libs" }],
].map(([name, args, output, env]) => ({ name, args, output, env }));

describe.each([...COMMANDS, ...SANITIZED])("on $name", (target) => {
  const beam = readBeam("script");
  const files = { "ebin/script.beam": beam, "libs/app-1.0/ebin/script.beam": beam, "sys.config": config };

  test.concurrent.each(CASES)("$name", async ({ args, output, env }) => {
    const outcome = await run(target, ["-noshell", ...args, ...HALT], { files, env });
    expect(outcome).toEqual(success(`${output}\n`));
  });

  test.concurrent("-extra", async () => {
    const args = ["-noshell", ...show("init:get_plain_arguments()"), ...HALT, "-extra", "a", "-b", "+S"];
    expect(await run(target, args)).toEqual(success('["a","-b","+S"]\n'));
  });

  test.concurrent("-noshell leaves standard input to the program", async () => {
    const outcome = await run(target, ["-noshell", ...show('io:get_line("")'), ...HALT], {
      input: "typed\n",
    });
    expect(outcome).toEqual(success('"typed\\n"\n'));
  });

  test.concurrent("init:stop/1 sets the status", async () => {
    const outcome = await run(target, ["-noshell", "-eval", "init:stop(4)"]);
    expect(outcome).toEqual({ status: 4, stdout: "", stderr: "" });
  });

  test.concurrent("a failing -eval ends the system with 1", async () => {
    const { status, stdout, stderr } = await run(target, ["-noshell", "-eval", "error(boom)"]);
    expect(status).toBe(1);
    expect(stdout + stderr).toMatch(/terminating .*boom/is);
  });

  test.concurrent("--help", async () => {
    expect(await run(target, ["--help"])).toEqual(success(expect.stringMatching(/^Usage:.*-eval/s)));
  });

  test.concurrent("--version", async () => {
    expect(await run(target, ["--version"])).toEqual(success(expect.stringContaining(version)));
  });

  test.concurrent.each(["--no-such-option", "--tier=fastest"])("%s is refused", async (option) => {
    const outcome = await run(target, [option]);
    expect(outcome).toEqual({ status: 2, stdout: "", stderr: expect.stringContaining("--help") });
  });
});
