// The ends of the standard streams, the plain shell and SIGTERM.
import { once } from "node:events";
import { text } from "node:stream/consumers";
import { native } from "../tools/targets/index.js";
import { outcomeOf } from "../tools/targets/process.js";
import { COMMANDS, readUntil, run, success, withFixture } from "./support/harness.js";

describe.each(COMMANDS)("on $name", (target) => {
  test.concurrent("a closed standard output ends the program without a word", async () => {
    await withFixture(target, "script", ["flood", "1000000"], async (child) => {
      await readUntil(child.stdout, "\n");
      child.stdout.destroy();
      const [stderr, [status]] = await Promise.all([text(child.stderr), once(child, "close")]);
      expect({ status, stderr }).toEqual({ status: 141, stderr: "" });
    });
  });

  test.concurrent("the shell evaluates lines until the input ends", async () => {
    const outcome = await run(target, [], { input: "X = 6.\nX * 7.\n" });
    expect(outcome).toEqual(success(expect.stringContaining("1> 6\n2> 42\n3> *** Terminating erlang")));
  });
});

test.concurrent("SIGTERM stops the system in good order", async () => {
  await withFixture(native, "script", ["cat"], async (child) => {
    child.stdin.write("started\n");
    await readUntil(child.stdout, "started\n");
    child.kill("SIGTERM");
    expect(await outcomeOf(child)).toEqual(success(expect.stringContaining("SIGTERM received")));
  });
});
