// The mapping between Erlang's terms and JavaScript's values.
import {
  atom,
  Bitstring,
  charlist,
  float,
  Fun,
  ImproperList,
  NativeRecord,
  Pid,
  Reference,
  text,
  tuple,
} from "../dist/js/node/index.js";
import { startCollecting } from "./support/embedding.js";

let vm;
beforeAll(async () => (vm = await startCollecting()));
afterAll(() => vm.dispose());

const bytes = (...values) => new Uint8Array(values);
const isTerm = (Value, source) => vm.eval(`Value =:= (${source})`, { bindings: { Value } });
const echo = (value) => vm.call("erlang", "hd", [[value]]);

test.each([
  ["0", 0],
  ["255", 255],
  ["-1", -1],
  ["1 bsl 31", 2 ** 31],
  ["-(1 bsl 31) - 1", -(2 ** 31) - 1],
  ["(1 bsl 53) - 1", Number.MAX_SAFE_INTEGER],
  ["1 bsl 53", 2n ** 53n],
  ["-(1 bsl 4000) + 1", -(2n ** 4000n) + 1n],
  ["0.5", 0.5],
  ["1.0e300", 1e300],
  ["2.0", float(2)],
  ["-0.0", float(-0)],
  [
    "[true, false, null, undefined, ok, '', 'λ']",
    [true, false, null, undefined, ...["ok", "", "λ"].map(atom)],
  ],
  ["list_to_atom(lists:duplicate(255, 128512))", atom("😀".repeat(255))],
  ["<<1, 255>>", bytes(1, 255)],
  ["<<1, 5:3>>", new Bitstring(bytes(1, 0xa0), 11)],
  ["[]", []],
  ['"aλ"', charlist("aλ")],
  ["[1, 2 | x]", new ImproperList([1, 2], atom("x"))],
  ["{{}, [[]], {1}}", tuple(tuple(), [[]], tuple(1))],
  ["erlang:make_tuple(300, 7)", tuple(...Array(300).fill(7))],
  ['#{~"λ" => <<>>}', new Map([["λ", bytes()]])],
  [
    "#{1 => #{}, 1.0 => [], <<255>> => 0}",
    new Map([
      [1, new Map()],
      [float(1), []],
      [bytes(255), 0],
    ]),
  ],
])("%s goes both ways", async (source, value) => {
  expect(await vm.eval(source)).toEqual(value);
  expect(await isTerm(value, source)).toBe(true);
});

test.each([
  ["5", 5n],
  ["0", -0],
  ['<<"aλ😀"/utf8>>', "aλ😀"],
  ["<<2, 0>>", new Uint16Array([1, 2]).subarray(1)],
  ["<<0, 0>>", new ArrayBuffer(2)],
  ['#{~"a" => #{~"b" => [1]}}', { a: { b: [1] } }],
])("%s has a second form", async (source, value) => {
  expect(await isTerm(value, source)).toBe(true);
});

test("pids, references and funs come back as they were", async () => {
  const [pid, reference, adder, exported] = await vm.eval(
    "N = 40, [whereis(init), make_ref(), fun(X) -> X + N end, fun lists:sum/1]",
  );
  expect([pid, reference, adder].map((value) => value.constructor)).toEqual([Pid, Reference, Fun]);
  expect(await echo(pid)).toBe(pid);
  expect(await echo(reference)).toBe(reference);
  expect(await vm.call("erlang", "apply", [adder, [2]])).toBe(42);
  for (const value of [pid, reference, adder, exported])
    expect(String(value)).toBe(text(await vm.call("io_lib", "format", ["~p", [value]])));
});

test("a native record keeps its fields in order", async () => {
  await vm.load(`-module(shapes). -export([origin/0, y/1]). -record #point{y, x}.
    origin() -> #point{x = 1, y = 2.0}. y(#point{y = Y}) -> Y.`);
  const point = await vm.call("shapes", "origin");
  expect(point).toBeInstanceOf(NativeRecord);
  expect([point.module, point.name, ...point.fields]).toEqual(["shapes", "point", ["y", float(2)], ["x", 1]]);
  expect(await vm.call("shapes", "y", [point])).toEqual(float(2));
});

test("with `strings`, binaries that are UTF-8 are strings", async () => {
  const source = '[~"λ", <<239, 187, 191>>, <<255>>]';
  expect(await vm.eval(source, { strings: true })).toEqual(["λ", "\ufeff", bytes(255)]);
});

test("`text` reads any character data", async () => {
  expect(text(await vm.eval('[$a, ["λ", ~"😀"], [] | ~"z"]'))).toBe("aλ😀z");
  expect((await vm.eval("[ok, true, undefined]")).map(text)).toEqual(["ok", "true", "undefined"]);
  expect(() => text(tuple())).toThrow(TypeError);
});

test("depth and size are no obstacle", async () => {
  let deep = [];
  for (let level = 0; level < 100_000; level++) deep = tuple([deep]);
  let depth = 0;
  for (let rest = await echo(deep); rest.elements; rest = rest.elements[0][0]) depth++;
  expect(depth).toBe(100_000);
  const large = new Uint8Array(1 << 24).fill(7);
  expect(Buffer.compare(await echo(large), large)).toBe(0);
});

test("what has no Erlang form is refused", async () => {
  const cycle = [];
  cycle.push({ cycle });
  for (const value of [NaN, Infinity, Symbol(), () => 1, new Date(), new Set(), cycle, atom("a".repeat(256))])
    await expect(echo(value)).rejects.toThrow(/has no Erlang form; /);
  expect(await echo(1)).toBe(1);
});
