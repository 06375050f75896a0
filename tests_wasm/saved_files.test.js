// Files as editors and other tools save them: see docs/input.md. Scripts themselves are in scripts.test.js.
import { native } from "../tools/targets/index.js";
import { withInstance } from "./support/embedding.js";
import { COMMANDS, inDirectory, run, success, TIMEOUT } from "./support/harness.js";
import { module } from "./support/projects.js";

const fromWindows = (text) => `\uFEFF${text.replaceAll("\n", "\r\n")}`;
const failure = (message) => expect.objectContaining({ stdout: "", stderr: expect.stringMatching(message) });

const HEADER = '-define(WORD, "é").\n';
const SOURCE = module("p", '-include("p.hrl").\nmain(_) -> io:write(?WORD).');

describe.each(COMMANDS)("on $name", (target) => {
  test.concurrent("a script from standard input, and its header", async () => {
    const options = { input: fromWindows(SOURCE), files: { "p.hrl": fromWindows(HEADER) } };
    expect(await run(target, ["-"], options)).toEqual(success("[233]"));
  });
});

test.concurrent.each([
  ["UTF-16", Buffer.from(`\uFEFF${HEADER}`, "utf16le"), /p.hrl:1:1: .*save the file as UTF-8/],
  ["Latin-1 that does not say so", Buffer.from(HEADER, "latin1"), /p.hrl:1:\d+: .*coding: latin-1/],
])("a header in %s is refused", async (_, header, cause) => {
  const files = { "src/p.erl": SOURCE, "src/p.hrl": header };
  for (const args of [["src/p.erl"], ["compile", "src/p.erl"], ["build", "--target", "web"]]) {
    expect(await run(native, args, { files })).toEqual(failure(cause));
  }
});

test.concurrent("clause compile takes a source and a header from Windows", () =>
  inDirectory({ "p.erl": fromWindows(SOURCE), "p.hrl": fromWindows(HEADER) }, async (cwd) => {
    expect(await native.run(["compile", "p.erl"], { cwd, timeout: TIMEOUT })).toEqual(success(""));
    expect(await native.run(["p.beam"], { cwd, timeout: TIMEOUT })).toEqual(success("[233]"));
  }),
);

test("sources, headers and expressions given to the JavaScript API", () =>
  withInstance({ files: { "/p.hrl": fromWindows(HEADER) } }, async (vm) => {
    const source = fromWindows(module("p", '-include("/p.hrl").\nword() -> hd(?WORD).'));
    for (const code of [source, Buffer.from(source), Buffer.from(source, "utf16le")]) {
      await vm.load(code);
      expect(await vm.call("p", "word")).toBe(233);
    }
    expect(await vm.eval(fromWindows("X = 1,\nX + 1.\n"))).toBe(2);
  }));
