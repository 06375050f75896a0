// Memory that builtins hold outside the heaps, under a memory limit.
import { atom, tuple } from "../dist/js/node/index.js";
import { failureOf, startCollecting } from "./support/embedding.js";

let vm;
beforeEach(async () => {
  vm = await startCollecting({ memoryLimit: 64 << 20 });
});
afterEach(() => vm.dispose());

test("a line that is too long to read ends only its reader", async () => {
  await vm.eval(`{ok, File} = file:open("line", [raw, write]), ok = file:pwrite(File, 50 bsl 20, "x")`);
  const read = `{ok, File} = file:open("line", [raw, binary, read_ahead]), file:read_line(File)`;
  expect((await failureOf(vm.eval(read))).reason).toBe(atom("killed"));
  expect(await vm.eval("1 + 1")).toBe(2);
});

test("a huge file name is refused", async () => {
  expect(await vm.eval(`prim_file:read_file(binary:copy(~"a", 30 bsl 20))`)).toEqual(
    tuple(atom("error"), atom("badarg")),
  );
});

test("zlib streams that are never closed are collected", async () => {
  await vm.load(`-module(careless). -export([open/1]).
    open(0) -> ok;
    open(Count) -> zlib:deflateInit(zlib:open()), open(Count - 1).`);
  expect(await vm.call("careless", "open", [3000])).toBe(atom("ok"));
});
