// Fairness, deep recursion and idleness on the targets with a command line. Pages are in browser.test.js.
import { readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { native, node } from "../tools/targets/index.js";
import { outcomeOf, residentBytes } from "../tools/targets/process.js";
import { COMMANDS, FULL, readUntil, runFixture, success, withFixture, withFlags } from "./support/harness.js";

const tiers = ["--tier=interpreter", "--tier=compiled"].map((flag) => withFlags(node, flag));

describe.each([...COMMANDS, ...tiers])("on $name", (target) => {
  test.concurrent("endless loops do not starve other processes", async () => {
    expect(await runFixture(target, "scheduling", ["spin_beside_others"])).toEqual(success("others ran\n"));
  });

  test.concurrent("waiting for input holds up only the reader, and input arrives during a loop", async () => {
    await withFixture(target, "scheduling", ["read_while_spinning"], async (child) => {
      await readUntil(child.stdout, "others ran\n");
      child.stdin.write("a line\n");
      expect(await outcomeOf(child)).toEqual(success("got a line\n"));
    });
  });

  test.concurrent("recursion ten million deep returns, throws and waits", async () => {
    const outcome = await runFixture(target, "scheduling", ["recurse", "10000000"]);
    expect(outcome).toEqual(success("50000005000000 bottom 10000000\n"));
  });
});

if (FULL) {
  test("builtins work in portions on ten million elements", async () => {
    expect(await runFixture(native, "portion_tests", ["10000000"])).toEqual(success("59 operations\n"));
  });
}

test.each(COMMANDS)("a million idle processes take at most 700 bytes each on $name", async (target) => {
  const count = 1_000_000;
  await withFixture(target, "scheduling", ["crowd", String(count)], async (child) => {
    await readUntil(child.stdout, "before\n");
    const before = residentBytes(child.pid);
    child.stdin.write("go\n");
    await readUntil(child.stdout, "idle\n");
    expect((residentBytes(child.pid) - before) / count).toBeLessThanOrEqual(700);
    child.stdin.write("end\n");
    expect((await outcomeOf(child)).status).toBe(0);
  });
});

/** The main thread's state, and how often it has been switched out. */
function activityOf({ pid }) {
  return readFileSync(`/proc/${pid}/status`, "utf8")
    .match(/^(State|\w+_ctxt_switches):.*/gm)
    .join("\n");
}

async function sleepsUndisturbed(child) {
  const before = activityOf(child);
  await sleep(1000);
  return before.includes("sleeping") && activityOf(child) === before;
}

describe.each(COMMANDS)("an idle system on $name", (target) => {
  test.concurrent.each(["wait", "sleep", "read"])("is not woken while it can only %s", async (how) => {
    await withFixture(target, "scheduling", [how], async (child) => {
      await readUntil(child.stdout, "waiting\n");
      let quiet = false;
      for (let attempt = 0; attempt < 30 && !quiet; attempt++) quiet = await sleepsUndisturbed(child);
      expect(quiet).toBe(true);
    });
  });
});
