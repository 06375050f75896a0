// Ports to programs and to descriptors. The cases are in fixtures/ports.erl, and OTP must pass them too.
import { closeChromium } from "../tools/targets/chromium.js";
import { chromium, commandTarget, native, node, wasi } from "../tools/targets/index.js";
import { COMMANDS, runFixture, SANITIZED, success } from "./support/harness.js";

const otp = commandTarget("OTP", undefined, ["escript"]);

afterAll(closeChromium);

describe.each([native, node, otp, ...SANITIZED])("programs on $name", (target) => {
  const run = (name) => runFixture(target, "ports", [name]);

  test.concurrent.each([
    "streams",
    "packets",
    "lines",
    "statuses",
    "arguments",
    "descriptors",
    "busy",
    "lingering",
    "broken_pipe",
    "clean_start",
    "reaping",
    "commands",
  ])("%s", async (name) => {
    expect(await run(name)).toEqual(success("ok\n"));
  });

  test.concurrent("a halt waits for a port's output", async () => {
    expect(await run("halt_flushes")).toEqual({ status: 3, stdout: "1000000\n", stderr: "" });
  });

  test.concurrent("a halt waits no longer than flush_timeout", async () => {
    expect(await run("halt_gives_up")).toEqual({ status: 255, stdout: "", stderr: "" });
  });
});

test.concurrent.each([wasi, chromium])("$name refuses to start programs", async (target) => {
  expect(await runFixture(target, "ports", ["refusals"])).toEqual(success("ok\n"));
});

describe.each([...COMMANDS, otp])("a port on the standard streams of $name", (target) => {
  const run = (name, input) => runFixture(target, "ports", [name], { input, env: { ERL_FLAGS: "-noinput" } });

  test.concurrent("carries packets", async () => {
    expect(await run("echo_packets", "\0\x03abc\0\0\0\x02de")).toEqual(success("\0\x03cba\0\0\0\x02ed"));
  });

  test.concurrent("carries lines", async () => {
    const outcome = await run("number_lines", `one\r\n${"x".repeat(100)}\nlast`);
    expect(outcome).toEqual(success("eol 3\nnoeol 80\neol 20\nnoeol 4\n"));
  });
});
