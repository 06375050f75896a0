// The runtime in a page of headless Chromium, served without COOP and COEP.
import { closeChromium, withPage } from "../tools/targets/chromium.js";
import { chromium } from "../tools/targets/index.js";
import { FULL, readBeam, runFixture, success, TIERS, TIMEOUT, withFlags } from "./support/harness.js";
import { PROGRAMS } from "./support/programs.js";

afterAll(closeChromium);

/** Runs in the page: starts the scheduling fixture as `runtime`, and resolves when it first prints. */
async function startScheduling({ args, beam }) {
  const { start } = await import("/dist/js/browser/index.js");
  const { promise: printed, resolve: stdout } = Promise.withResolvers();
  const endless = { [Symbol.asyncIterator]: () => ({ next: () => new Promise(() => {}) }) };
  const files = { "scheduling.beam": new Uint8Array(beam) };
  globalThis.runtime = await start(args, { files, stdin: endless, stdout });
  return Promise.race([printed, globalThis.runtime.exited]);
}

function withScheduling(flags, how, use) {
  return withPage("/", async (page) => {
    const args = [...flags, "scheduling.beam", how];
    const printed = await page.evaluate(startScheduling, { args, beam: [...readBeam("scheduling")] });
    expect(printed).toMatch(/^(spinning|waiting)\n$/);
    return use(page);
  });
}

test.concurrent("the page is not cross-origin isolated", async () => {
  expect(await withPage("/", (page) => page.evaluate("typeof SharedArrayBuffer"))).toBe("undefined");
});

describe.each(TIERS)("in the %s tier", (tier) => {
  test.concurrent("an endless loop lets timers and frames run, and can be halted", async () => {
    const seen = await withScheduling([`--tier=${tier}`], "spin", (page) =>
      page.evaluate(async () => {
        const { runtime, requestAnimationFrame } = globalThis;
        const before = runtime.steps;
        for (let turn = 0; turn < 20; turn++) {
          await new Promise((resolve) => setTimeout(resolve, 1));
          await new Promise(requestAnimationFrame);
        }
        runtime.halt(9);
        return { ranMeanwhile: runtime.steps > before, status: await runtime.exited };
      }),
    );
    expect(seen).toEqual({ ranMeanwhile: true, status: 9 });
  });

  test.concurrent("recursion ten million deep works", async () => {
    const target = withFlags(chromium, `--tier=${tier}`);
    const outcome = await runFixture(target, "scheduling", ["recurse", "10000000"]);
    expect(outcome).toEqual(success("50000005000000 bottom 10000000\n"));
  });
});

test.concurrent.each(["wait", "sleep", "read"])("a system that can only %s takes no steps", async (how) => {
  const quiet = await withScheduling([], how, (page) =>
    page.evaluate(async () => {
      for (let attempt = 0; attempt < 30; attempt++) {
        const before = globalThis.runtime.steps;
        await new Promise((resolve) => setTimeout(resolve, 1000));
        if (globalThis.runtime.steps === before) return true;
      }
      return false;
    }),
  );
  expect(quiet).toBe(true);
});

test.concurrent("output reaches the two callbacks as text", async () => {
  const outcome = await runFixture(chromium, "script", ["both_streams"], { env: { LANG: "C.UTF-8" } });
  expect(outcome).toEqual({ status: 0, stdout: "out λ😀\n", stderr: "error\n" });
});

test.concurrent("input, the environment and the exit status pass through", async () => {
  const input = "one\ntwo\n";
  expect(await runFixture(chromium, "script", ["cat"], { input })).toEqual(success(input));
  const env = { COLOUR: "teal" };
  expect(await runFixture(chromium, "script", ["getenv", "COLOUR"], { env })).toEqual(success('"teal"\n'));
  expect(await runFixture(chromium, "script", ["halt", "7"])).toMatchObject({ status: 7, stdout: "before" });
});

test.concurrent("the example page compiles and runs its program", async () => {
  const text = await withPage("/examples_web/hello.html", async (page) => {
    await page.click("#run");
    await page.getByText("Exit status 0").waitFor({ timeout: TIMEOUT });
    return page.textContent("#output");
  });
  expect(text).toBe("Squares from five processes: [1,4,9,16,25]\n");
});

// The behaviour tests are left to the other targets: they use links and other things that a page lacks.
const samples = PROGRAMS.filter(({ name }) => (FULL ? !name.endsWith("_tests") : name === "tree_walk"));

test.concurrent.each(samples)("$name prints what it prints on OTP", async ({ name, input, output }) => {
  expect(await runFixture(chromium, name, [], { input })).toEqual(success(output));
});
