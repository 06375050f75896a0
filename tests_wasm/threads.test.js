// The native build's scheduler threads and its pool for blocking calls.
import { execFileSync } from "node:child_process";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { commandTarget, native } from "../tools/targets/index.js";
import { inDirectory, run, runFixture, success, TIMEOUT, withFlags } from "./support/harness.js";
import { beamOf, PROGRAMS } from "./support/programs.js";

const THREAD_SANITIZED = [process.env.CLAUSE_THREAD_SANITIZED_BINARY]
  .filter(Boolean)
  .map((binary) => commandTarget("thread sanitizer", "native-tsan", [binary]));

const programsOf = (...areas) => PROGRAMS.filter(({ name }) => areas.includes(name.replace(/_tests$/, "")));
const CONCURRENT = programsOf("parallel", "process", "signal", "ets", "atomics", "persistent_term", "code");
const OF_THE_HOST = programsOf("file", "system");

const SHOW_COUNTS = 'io:format("~w", [erlang:system_info(schedulers_state)]), halt()';

test.concurrent.each([
  ["+S 3:2", "{3,2,2}"],
  ["+S 1", "{1,1,1}"],
  ["+S 0:1", `{${availableParallelism()},1,1}`],
])("%s", async (flag, counts) => {
  expect(await run(native, [...flag.split(" "), "-noshell", "-eval", SHOW_COUNTS])).toEqual(success(counts));
});

describe.each([native, ...THREAD_SANITIZED])("on $name", (target) => {
  const four = withFlags(target, "+S", "4:4");

  test.concurrent("busy processes spread over all schedulers, and the last can halt", async () => {
    expect(await runFixture(four, "threads", ["spread"])).toEqual({ status: 4, stdout: "", stderr: "" });
  });

  test.concurrent("a call that blocks holds up only its own process", async () => {
    const outcome = await inDirectory({}, (cwd) => {
      execFileSync("mkfifo", [join(cwd, "pipe")]);
      return target.run(["+S", "1", beamOf("threads"), "block", "pipe"], { cwd, timeout: TIMEOUT });
    });
    expect(outcome).toEqual(success("through the pipe\n"));
  });

  test.concurrent("a search ends soon after its process is killed", async () => {
    expect(await runFixture(four, "threads", ["abandon"])).toEqual(success(""));
  });

  const programs = target === native ? programsOf("parallel") : [...CONCURRENT, ...OF_THE_HOST];
  test.concurrent.each(programs)("$name with four schedulers", async ({ beam, input, output }) => {
    expect(await run(four, [beam], { input })).toEqual(success(output));
  });
});
