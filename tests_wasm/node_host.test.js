// What is particular to the JavaScript host under Node.
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { CodeInstaller } from "../dist/js/runtime/code_installer.js";
import { HOST_ERROR_CODES } from "../dist/js/runtime/host_error.js";
import { SIGNAL_NAMES } from "../dist/js/runtime/system_imports.js";
import { node } from "../tools/targets/index.js";
import { inProject } from "../tools/targets/paths.js";
import { outcomeOf } from "../tools/targets/process.js";
import { readUntil, runFixture, success, TIMEOUT, withFixture, withFlags } from "./support/harness.js";
import { beamOf } from "./support/programs.js";

test.each([
  ["core/host/host_error.hpp", HOST_ERROR_CODES],
  ["core/host/host.hpp", SIGNAL_NAMES],
])("the numbering is that of %s", (header, names) => {
  const entries = readFileSync(inProject(header), "utf8").matchAll(/X\(\w+, ([A-Z0-9]+)\)/g);
  expect(Array.from(entries, (match) => match[1])).toEqual(names);
});

describe("installing code", () => {
  const section = (id, ...bytes) => [id, bytes.length, ...bytes];
  const name = (text) => [text.length, ...Buffer.from(text)];
  const header = [0, ...Buffer.from("asm"), 1, 0, 0, 0, ...section(1, 1, 0x60, 0, 1, 0x7f)];
  const exportFirst = section(7, 1, ...name("0"), 0, 0);
  const constant = [...header, ...section(3, 1, 0), ...exportFirst, ...section(10, 1, 4, 0, 0x41, 42, 0x0b)];
  const slotOne = [...header, ...section(2, 1, ...name("slot"), ...name("1"), 0, 0), ...exportFirst];

  const memory = new WebAssembly.Memory({ initial: 0 });
  const newTable = () => new WebAssembly.Table({ element: "anyfunc", initial: 1 });
  const install = (bytes, count, table) =>
    new CodeInstaller(memory, table).install(new Uint8Array(bytes), count);

  test("fills new slots, which later modules can import", () => {
    const table = newTable();
    expect([install(constant, 1, table), install(slotOne, 1, table)]).toEqual([1, 2]);
    expect(table.get(2)()).toBe(42);
  });

  test("empties the slots of a module that is gone, and uses them again", () => {
    const table = newTable();
    const installer = new CodeInstaller(memory, table);
    const installOne = () => installer.install(new Uint8Array(constant), 1);
    expect([installOne(), installOne()]).toEqual([1, 2]);
    installer.uninstall(1, 1);
    expect(table.get(1)).toBe(null);
    expect([installOne(), installOne()]).toEqual([1, 3]);
  });

  test("leaves the table alone when a module is refused", () => {
    const table = newTable();
    expect(() => install(constant.slice(0, -1), 1, table)).toThrow(/WebAssembly\.Module/);
    expect(() => install(constant, 2, table)).toThrow('no export "1"');
    expect(table.length).toBe(1);
  });
});

test.concurrent("addresses above 2 GB reach the host", async () => {
  const outcome = await runFixture(withFlags(node, "--tier=compiled"), "high_memory");
  expect(outcome).toEqual(success(`["data","high_memory.beam"] ${2 ** 26} ${33 * 2 ** 26}\n`));
});

test.concurrent("nothing is lost when a non-blocking pipe is full at halt", async () => {
  const lines = 10_000;
  // Touching Node's own stream makes the descriptor non-blocking.
  const env = { NODE_OPTIONS: "--import=data:text/javascript,process.stdout" };
  const child = node.start([beamOf("script"), "flood", String(lines)], { env, timeout: TIMEOUT });
  await once(child.stdout, "readable");
  await sleep(1000);
  const expected = Array.from({ length: lines }, (_, index) => `${String(index + 1).padStart(99, "x")}\n`);
  expect(await outcomeOf(child)).toEqual(success(expected.join("")));
});

test.concurrent("local time follows TZ", async () => {
  const outcome = await runFixture(node, "script", ["local_time"], { env: { TZ: "Australia/Sydney" } });
  expect(outcome).toEqual(success("[{{2024,1,15},{23,0,0}},{{2024,7,15},{22,0,0}}]\n"));
});

test.concurrent("an interrupt ends an endless loop", async () => {
  await withFixture(node, "scheduling", ["spin"], async (child) => {
    await readUntil(child.stdout, "spinning\n");
    child.kill("SIGINT");
    expect(await outcomeOf(child)).toMatchObject({ status: "SIGINT" });
  });
});
