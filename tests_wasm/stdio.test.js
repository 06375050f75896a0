// The standard streams, the plain shell, named pipes, devices and signals.
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { text } from "node:stream/consumers";
import { native, node, wasi, wasmtime } from "../tools/targets/index.js";
import { outcomeOf, startProcess } from "../tools/targets/process.js";
import {
  COMMANDS,
  inDirectory,
  readUntil,
  run,
  runFixture,
  success,
  TIMEOUT,
  withFixture,
} from "./support/harness.js";
import { beamOf } from "./support/programs.js";

const numberedLines = (count) =>
  Array.from({ length: count }, (_, index) => `${String(index + 1).padStart(999, "x")}\n`);

/** Runs the fixture `streams` as "$@" of a shell's command line, where its streams can be real pipes. */
function inPipeline(target, commands, ...args) {
  const command = ["sh", "-c", commands, "sh", ...target.command, beamOf("streams"), ...args];
  return outcomeOf(startProcess(command, { timeout: TIMEOUT }));
}

describe.each(COMMANDS)("on $name", (target) => {
  test.concurrent("a closed standard output ends the program without a word", async () => {
    await withFixture(target, "script", ["flood", "1000000"], async (child) => {
      await readUntil(child.stdout, "\n");
      child.stdout.destroy();
      const [stderr, [status]] = await Promise.all([text(child.stderr), once(child, "close")]);
      expect({ status, stderr }).toEqual({ status: 141, stderr: "" });
    });
  });

  test.concurrent("both outputs keep their order in one slow pipe", async () => {
    const outcome = await inPipeline(
      target,
      '"$@" 2>&1 | (read -r line; sleep 0.3; echo "$line"; cat)',
      "alternate",
    );
    expect(outcome).toEqual(
      success(
        numberedLines(500)
          .map((line) => line + line)
          .join(""),
      ),
    );
  });

  test.concurrent("os:type and os:getpid describe the host", async () => {
    const child = target.start([beamOf("streams"), "system"], { timeout: TIMEOUT });
    const expected = target === wasi ? "{unix,wasi} 1\n" : `{unix,${process.platform}} ${child.pid}\n`;
    expect(await outcomeOf(child)).toEqual(success(expected));
  });

  test.concurrent("the shell evaluates lines until the input ends", async () => {
    const outcome = await run(target, [], { input: "X = 6.\nX * 7.\n" });
    expect(outcome).toEqual(success(expect.stringContaining("1> 6\n2> 42\n3> *** Terminating erlang")));
  });
});

describe.each([native, node])("on $name", (target) => {
  test.concurrent.each(["reader", "writer"])(
    "a named pipe joins two processes, the %s first",
    async (first) => {
      await inDirectory({}, async (cwd) => {
        execFileSync("mkfifo", ["pipe"], { cwd });
        const outcome = await target.run(["+S", "1", beamOf("streams"), "pipe", first], {
          cwd,
          timeout: TIMEOUT,
        });
        expect(outcome).toEqual(success("[normal,normal]\n"));
      });
    },
  );

  test.concurrent.each(["io", "a port"])(
    "unread output through %s holds up only its writer",
    async (through) => {
      const child = target.start(["+S", "1", beamOf("streams"), "stuck", through], { timeout: TIMEOUT });
      await readUntil(child.stderr, "others ran\n");
      expect(await outcomeOf(child)).toEqual(success(numberedLines(2000).join("") + "end\n".repeat(100_000)));
    },
  );

  test.concurrent("devices are files", async () => {
    expect(await inPipeline(target, 'echo piped | "$@" | cat', "devices")).toEqual(success("piped\n"));
  });

  test.concurrent.each([
    ["SIGTERM", success(expect.stringContaining("SIGTERM received"))],
    ["SIGQUIT", success("")],
    ["SIGUSR1", { status: 1, stdout: "", stderr: "Received SIGUSR1\n" }],
    ["SIGHUP", { status: "SIGHUP", stdout: "", stderr: "" }],
  ])("%s ends the system as it ends OTP", async (signal, expected) => {
    await withFixture(target, "streams", ["wait"], async (child) => {
      await readUntil(child.stdout, "waiting\n");
      child.kill(signal);
      expect(await outcomeOf(child)).toEqual(expected);
    });
  });

  test.concurrent("os:set_signal ignores a signal, or hands it to erl_signal_server", async () => {
    await withFixture(target, "streams", ["signals"], async (child) => {
      await readUntil(child.stdout, "waiting\n");
      child.kill("SIGUSR2");
      child.kill("SIGHUP");
      await readUntil(child.stdout, "got sighup\n");
      child.kill("SIGQUIT");
      expect(await outcomeOf(child)).toMatchObject({
        status: 0,
        stdout: expect.not.stringContaining("sigusr2"),
      });
    });
  });
});

test.concurrent("under WASI, failing on a path that is not shared names --dir", async () => {
  const advice = /\/elsewhere\/file is outside .* --dir/;
  expect((await run(wasmtime, ["/elsewhere/file"])).stderr).toMatch(advice);
  expect((await runFixture(wasmtime, "streams", ["read", "/elsewhere/file"])).stderr).toMatch(advice);
  expect((await runFixture(wasmtime, "streams", ["read", "missing"])).stderr).not.toContain("--dir");
});
