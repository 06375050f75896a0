// Faults of the world outside. docs/limits.md says where the tests of the others are.
import { inProject } from "../tools/targets/paths.js";
import { outcomeOf, runProcess } from "../tools/targets/process.js";
import { THREADS, withInstance } from "./support/embedding.js";
import { COMMANDS, inDirectory, readBeam, readUntil, success, TIMEOUT } from "./support/harness.js";
import { beamOf } from "./support/programs.js";

const inShell = (target, script, args, cwd) =>
  runProcess(["sh", "-c", script, "sh", ...target.command, ...args], { cwd, timeout: TIMEOUT });

describe.each(COMMANDS)("on $name", (target) => {
  test.concurrent("what file:sync and dets:sync acknowledged survives a kill", () =>
    inDirectory({}, async (cwd) => {
      const child = target.start([beamOf("faults"), "store"], { cwd, timeout: TIMEOUT });
      await readUntil(child.stdout, "synced 20\n");
      child.kill("SIGKILL");
      const { status, stdout } = await outcomeOf(child);
      expect(status).toBe("SIGKILL");
      const last = /(\d+)\n$/.exec(stdout)?.[1] ?? "20";
      const checked = await target.run([beamOf("faults"), "check", last], { cwd, timeout: TIMEOUT });
      expect(checked).toEqual(success(expect.stringContaining("all there\n")));
    }),
  );

  test.concurrent("a file that cannot grow is an error", () =>
    inDirectory({}, async (cwd) => {
      const outcome = await inShell(
        target,
        'trap "" XFSZ; ulimit -f 2000; exec "$@"',
        [beamOf("faults"), "fill"],
        cwd,
      );
      expect(outcome).toEqual(success("efbig\n"));
    }),
  );

  test.concurrent("standard output on a full disk is an error", async () => {
    const outcome = await inShell(target, 'exec "$@" > /dev/full', [beamOf("script"), "flood", "1000"]);
    expect(outcome).toMatchObject({ status: 127, stderr: expect.stringContaining("error: terminated") });
  });
});

test("a full file system in memory is an error", () =>
  withInstance({ memoryLimit: 32 << 20, files: { filler: new Uint8Array(30 << 20) } }, async (vm) => {
    expect(await vm.run(readBeam("faults"), { args: ["fill"] })).toMatchObject({ exitCode: 0 });
    expect(vm.printed.stdout).toBe("enospc\n");
  }));

test.concurrent.each(THREADS)(
  "on $thread, what a listener throws is uncaught, and no more",
  async ({ worker }) => {
    const script = `
    import { Clause } from ${JSON.stringify(inProject("dist/js/node/index.js"))};
    const caught = new Set();
    process.on("uncaughtException", ({ message }) => caught.add(message));
    const failing = (name) => () => { throw new Error(name); };
    const vm = await Clause.start({ worker: ${worker}, stdout: failing("stdout"), stderr: failing("stderr") });
    const { pid } = await vm.spawn({ onMessage: failing("onMessage") });
    await vm.send(pid, "a message");
    await vm.eval("io:nl(), io:nl(standard_error)");
    const { exitCode } = await vm.run("main(_) -> io:nl().", { stdout: failing("program") });
    console.log(exitCode, await vm.eval("6 * 7"), [...caught].sort().join());
    await vm.dispose();`;
    const outcome = await runProcess([process.execPath, "--input-type=module"], {
      input: script,
      timeout: TIMEOUT,
    });
    expect(outcome).toEqual(success("0 42 onMessage,program,stderr,stdout\n"));
  },
);
