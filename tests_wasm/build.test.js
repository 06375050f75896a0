// `clause build`. Running the sample programs as built files is the main test of compiling ahead of time.
import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { commandTarget, native, node, underNodeWasi, underWasmtime } from "../tools/targets/index.js";
import { inProject } from "../tools/targets/paths.js";
import { failureOf, withInstance } from "./support/embedding.js";
import { FULL, inDirectory, readBeam, run, success, TIMEOUT, writeFiles } from "./support/harness.js";
import { PROGRAMS } from "./support/programs.js";
import { below, description, module, SHOP, shopOutput } from "./support/projects.js";

const build = (target, cwd, ...args) => target.run(["build", ...args], { cwd, timeout: TIMEOUT });

/** Calls `use` with the file that `clause build ...args` makes of `files`, and with their directory. */
const withBuilt = (files, args, use) =>
  inDirectory(files, async (cwd) => {
    expect(await build(native, cwd, ...args, "-o", "built")).toEqual(success(""));
    return use(join(cwd, "built"), cwd);
  });

const runConfined = (file, ...args) => run(underNodeWasi("built", file, { isConfined: true }), args);

test.concurrent(
  "a project is one file with its priv/ and settings, the same from any command and directory",
  () =>
    withBuilt({ ...below("shop", SHOP), ...below("far away/é", SHOP) }, ["shop"], async (file, top) => {
      expect(await runConfined(file, "a", "-noshell")).toEqual(success(shopOutput("a", "-noshell")));
      expect((await run(underWasmtime("built", file, { isConfined: true }), [])).stdout).toBe(shopOutput());

      expect(await build(node, join(top, "far away/é"))).toEqual(success(""));
      expect(readFileSync(join(top, "far away/é/shop.wasm")).equals(readFileSync(file))).toBe(true);
    }),
);

test.concurrent("--runtime makes a whole Clause that knows its programs by name", () => {
  const files = { ...below("shop", SHOP), "till.erl": module("till", 'main(_) -> io:format("ring~n").') };
  return inDirectory(files, async (cwd) => {
    expect(await build(native, cwd, "--runtime", "shop", "till.erl")).toEqual(success(""));
    const file = join(cwd, "clause.wasm");
    expect(await runConfined(file, "shop")).toEqual(success(shopOutput()));
    expect(await runConfined(file, "till")).toEqual(success("ring\n"));
    const digest = "io:write(byte_size(crypto:hash(sha, xmerl_ucs:to_utf8([])))), halt().";
    expect(await runConfined(file, "-noshell", "-eval", digest)).toEqual(success("20"));
  });
});

test.concurrent("--target native makes an executable", () =>
  withBuilt(SHOP, ["--target", "native"], async (file) => {
    expect(await run(commandTarget("built", "native", [file]), ["+S"])).toEqual(success(shopOutput("+S")));
  }),
);

test.concurrent("--target web makes what the npm package runs, and loading it again upgrades it", () =>
  withBuilt(SHOP, ["--target", "web"], (file, cwd) =>
    withInstance({}, async (vm) => {
      expect(await vm.run(readFileSync(file), { args: ["a"] })).toMatchObject({ exitCode: 0 });
      expect(vm.printed).toEqual({ stdout: shopOutput("a"), stderr: "" });

      writeFiles(cwd, { "include/shop.hrl": "-define(TAX, 1)." });
      await build(native, cwd, "--target", "web");
      expect(await vm.load(readFileSync(join(cwd, "shop.zip")))).toMatchObject({ module: "shop" });
      expect(await vm.call("shop", "price", [])).toBe(105);
    }),
  ),
);

test.concurrent("an instance outlives an application that fails to start", () => {
  const files = {
    "src/p.app.src": description("p", "{mod, {p, []}}"),
    "src/p.erl": module("p", "start(_, _) -> {error, no_stock}."),
  };
  return withBuilt(files, ["--target", "web"], (file) =>
    withInstance({}, async (vm) => {
      expect((await failureOf(vm.load(readFileSync(file)))).message).toMatch(/cannot start p:.*no_stock/s);
      expect(await vm.eval("1 + 1")).toBe(2);
    }),
  );
});

test.concurrent("a module on the code path is built with the modules that it calls", () => {
  const files = {
    "one.erl": module("one", "main(_) -> two:say()."),
    "two.erl": module("two", "say() -> io:write(2)."),
  };
  return inDirectory({ ...files, "ebin/.keep": "" }, async (cwd) => {
    await native.run(["compile", "-o", "ebin", "one.erl", "two.erl"], { cwd });
    expect(await native.run(["-pa", "ebin", "build", "one"], { cwd })).toEqual(success(""));
    expect(await runConfined(join(cwd, "one.wasm"))).toEqual(success("2"));
  });
});

const HIDDEN_HASH = "(list_to_atom(hd(Words))):hash(sha, [])";

test.concurrent.each([
  ["left out", HIDDEN_HASH, [], "undef"],
  ["included on request", HIDDEN_HASH, ["--with-crypto"], "20"],
  ["included for a call", "crypto:hash(sha, Words)", [], "20"],
  ["included for a fun", "hd(lists:zipwith(fun crypto:hash/2, [sha], Words))", [], "20"],
  ["included if it is started", `application:start(crypto), ${HIDDEN_HASH}`, [], "20"],
])("crypto is %s", (_, hash, flags, printed) => {
  const source = `main(Words) -> io:write(try ${hash} of Hash -> byte_size(Hash) catch error:Why -> Why end).`;
  return withBuilt({ "p.erl": source }, ["p.erl", ...flags], async (file) => {
    expect(await runConfined(file, "crypto")).toEqual(success(printed));
    expect(statSync(file).size > statSync(inProject("dist/runtime/crypto.wasm")).size + 1e6).toBe(
      printed === "20",
    );
  });
});

test.concurrent("a .beam file may have bytes after its module, as when it is run", () => {
  const files = { "script.beam": Buffer.concat([readBeam("script"), Buffer.from("\n")]) };
  return withBuilt(files, ["script.beam", "--target", "web"], (file) => expect(existsSync(file)).toBe(true));
});

test.concurrent("a build that fails says why, and leaves an older output as it was", () => {
  const files = {
    "p.erl": "main(_) -> gone:call().",
    "bad.erl": "main(",
    script: "main(_) -> ok.",
    "p.wasm": "older",
    "p/src/p.erl": "-module(p).",
  };
  return inDirectory(files, async (cwd) => {
    execFileSync("mkfifo", ["pipe"], { cwd });
    for (const [args, message] of [
      [["p.erl"], /the module gone will be missing/],
      [["bad.erl", "-o", "p.wasm"], /syntax error.*^clause: There were compilation errors/ms],
      [["nothing", "-o", "p.wasm"], /nothing is no file/],
      [["p", "--with", "gone"], /application gone is needed/],
      [["p", "--target", "native"], /p is a directory; name the file to write with -o/],
      [["script", "--target", "native"], /script is the input; name the file to write with -o/],
      [["p.erl", "--allow-missing", "-o", "./p.erl"], /p.erl is the input/],
      [["p", "-o", "pipe"], /pipe is not a regular file/],
      [["p", "--target", "web", "-o", "nowhere/p.zip"], /cannot write nowhere\/p.zip/],
    ]) {
      const outcome = await build(native, cwd, ...args);
      expect(outcome.stderr).toMatch(message);
      expect(outcome.status).toBe(1);
    }
    expect(readdirSync(cwd)).toEqual(["bad.erl", "p", "p.erl", "p.wasm", "pipe", "script"]);
    expect(readFileSync(join(cwd, "p.wasm"), "utf8")).toBe("older");
    expect((await build(native, cwd, "p.erl", "--allow-missing", "--target", "web")).status).toBe(0);
    expect(existsSync(join(cwd, "p.zip"))).toBe(true);
  });
});

test.concurrent(
  "a module that was compiled ahead of time can be replaced, purged and loaded again",
  async () => {
    const counter = (step) =>
      module(
        "counter",
        `next(N) -> N + ${step}.
       adder() -> fun(N) -> N + ${step} end.
       loop(N) -> receive {local, From} -> From ! next(N), loop(N); remote -> counter:loop(N) end.`,
      );
    const main = `main(_) ->
      Ask = fun(Pid) -> Pid ! {local, self()}, receive N when is_integer(N) -> N end end,
      [Moving, Staying] = [spawn(counter, loop, [0]) || _ <- [1, 2]],
      [1, 1] = lists:map(Ask, [Moving, Staying]),
      Old = counter:adder(),
      {module, _} = code:load_abs(filename:join(code:priv_dir(p), "counter")),
      Moving ! remote,
      {2, 1, 2, 1} = {counter:next(0), Old(0), Ask(Moving), Ask(Staying)},
      {false, true} = {code:soft_purge(counter), code:purge(counter)},
      [true, false] = lists:map(fun is_process_alive/1, [Moving, Staying]),
      {module, _} = code:load_file(counter),
      io:write({counter:next(0), (counter:adder())(0), Ask(Moving), Ask(spawn(counter, loop, [0]))}).`;
    const files = {
      "src/p.erl": module("p", main),
      "src/counter.erl": counter(1),
      "priv/counter.erl": counter(2),
    };
    await inDirectory(below("p", files), async (cwd) => {
      await native.run(["compile", "counter.erl"], { cwd: join(cwd, "p/priv") });
      expect(await build(native, cwd, "p")).toEqual(success(""));
      expect(await runConfined(join(cwd, "p.wasm"))).toEqual(success("{1,1,2,1}"));
    });
  },
);

const QUICK = [
  "instruction_tests",
  "bit_syntax_tests",
  "number_tests",
  "signal_tests",
  "stack_traces",
  "shop_app",
];

test.concurrent.each(PROGRAMS.filter(({ name }) => FULL || QUICK.includes(name)))(
  "built, $name prints what it prints on OTP",
  ({ beam, input, output }) =>
    inDirectory({}, async (cwd) => {
      // Some call modules that they make as they run, or that are meant to be missing.
      expect((await build(native, cwd, beam, "--allow-missing", "-o", "built")).status).toBe(0);
      expect(await run(underNodeWasi("built", join(cwd, "built")), [], { input })).toEqual(success(output));
    }),
);
