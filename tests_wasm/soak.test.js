// Long use leaves memory flat. With CLAUSE_FULL_TESTS the runs are the long ones of docs/limits.md.
import { createInterface } from "node:readline";
import { closeChromium, withPage } from "../tools/targets/chromium.js";
import { native, wasi } from "../tools/targets/index.js";
import { inProject } from "../tools/targets/paths.js";
import { residentBytes, runProcess } from "../tools/targets/process.js";
import { FULL, readBeam, success, TIMEOUT } from "./support/harness.js";
import { beamOf } from "./support/programs.js";
import { cycleInstances, soakInstance } from "./support/soak.js";

afterAll(closeChromium);

/** The first stretch is for warming up. */
const SOAK = FULL
  ? { stretches: 11, rounds: 8, milliseconds: 60_000 }
  : { stretches: 3, rounds: 24, milliseconds: 0 };
const CYCLES = FULL ? { stretches: 10, rounds: 100 } : { stretches: 2, rounds: 3 };
const timeout = FULL ? 6 * TIMEOUT : TIMEOUT;
const MEGABYTE = 1 << 20;

async function soakCommand(target) {
  const child = target.start(["+S", "2", beamOf("soak"), String(SOAK.rounds), String(SOAK.milliseconds)], {
    timeout,
  });
  const samples = [];
  for await (const line of createInterface(child.stdout)) {
    const [done, counted] = JSON.parse(line);
    samples.push({ done, counted, resident: residentBytes(child.pid) });
    if (samples.length < SOAK.stretches) child.stdin.write("\n");
    else child.stdin.end();
  }
  return samples;
}

async function inNode(load, settings) {
  const script = `
    import * as api from ${JSON.stringify(inProject("dist/js/node/index.js"))};
    const resident = async () => (await new Promise(setImmediate), gc(), process.memoryUsage.rss());
    console.log(JSON.stringify(await (${load})(api, resident, ${JSON.stringify(settings)})));`;
  const command = [process.execPath, "--expose-gc", "--input-type=module"];
  const outcome = await runProcess(command, { input: script, timeout });
  expect(outcome).toEqual(success(expect.any(String)));
  return JSON.parse(outcome.stdout);
}

/** No other page may be open, as all renderers count. */
function inChromium(load, settings) {
  return withPage("/", async (page) => {
    const browser = await page.context().browser().newBrowserCDPSession();
    await page.exposeFunction("resident", async () => {
      await page.requestGC();
      const { processInfo } = await browser.send("SystemInfo.getProcessInfo");
      return Math.max(
        ...processInfo.filter(({ type }) => type === "renderer").map(({ id }) => residentBytes(id)),
      );
    });
    const call = `(${load})(api, resident, ${JSON.stringify(settings)})`;
    return page.evaluate(`import("/dist/js/browser/index.js").then((api) => ${call})`);
  });
}

/** Compares the least of the last three samples with the most of the first three, or of as many as there are. */
function expectFlat(name, samples, allowances) {
  if (FULL)
    process.stderr.write(`${name}\n${samples.map((sample) => `${JSON.stringify(sample)}\n`).join("")}`);
  const count = FULL ? 3 : 1;
  for (const [figure, allowed] of Object.entries(allowances)) {
    const values = samples.map((sample) => sample[figure]);
    const growth = Math.min(...values.slice(-count)) - Math.max(...values.slice(0, count));
    expect({ name, figure, growth: growth <= allowed ? "none" : values }).toEqual({
      name,
      figure,
      growth: "none",
    });
  }
}

/** Resident memory depends on when the engine and the allocator give pages back, which only a long run evens out. */
const RESIDENT = FULL ? { resident: 16 * MEGABYTE } : {};

test(
  "spawning, messages, tables, binaries and reloading leave nothing behind",
  async () => {
    const settings = { ...SOAK, beam: [...readBeam("soak")] };
    const check = async (name, run, more) => {
      const samples = await run;
      expect(samples).toHaveLength(SOAK.stretches);
      expectFlat(name, samples.slice(1), { counted: (FULL ? 1 : 0.5) * MEGABYTE, ...RESIDENT, ...more });
      if (more) expect(samples.at(-1).unitsMade - samples[1].unitsMade).toBeGreaterThanOrEqual(SOAK.rounds);
    };
    const compiled = { slots: FULL ? 200 : 50, units: 12 };
    await Promise.all([
      ...[native, wasi].map((target) => check(target.name, soakCommand(target))),
      check("node", inNode(soakInstance, settings), compiled),
      check("chromium", inChromium(soakInstance, settings), compiled),
    ]);
  },
  timeout,
);

test.each([
  ["Node", inNode],
  ["Chromium", inChromium],
])(
  "starting and disposing in %s leaves nothing behind",
  async (name, run) => {
    const samples = await run(cycleInstances, CYCLES);
    expect(samples[0].made).toBe(CYCLES.rounds);
    expectFlat(name, samples, { memories: 0, ...RESIDENT });
  },
  timeout,
);
