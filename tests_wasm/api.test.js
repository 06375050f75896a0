// The JavaScript API under Node. docs/javascript.md is the specification.
import {
  atom,
  Clause,
  CompileError,
  ErlangError,
  ExitError,
  FileError,
  Input,
  text,
  TimeoutError,
  tuple,
} from "../dist/js/node/index.js";
import { failureOf, startCollecting, THREADS, transcript, withInstance } from "./support/embedding.js";
import { readBeam } from "./support/harness.js";

async function* failingInput() {
  yield "a line\n";
  throw new Error("torn");
}

const COUNTER = `-module(counter).
-export([start_link/0, init/1, handle_call/3, handle_cast/2]).
start_link() -> gen_server:start_link({local, counter}, ?MODULE, [], []).
init([]) -> process_flag(trap_exit, true), {ok, []}.
handle_call(get, _, Seen) -> {reply, lists:reverse(Seen), Seen}.
handle_cast(Item, Seen) -> {noreply, [Item | Seen]}.`;

describe.each(THREADS)("on $thread", ({ worker }) => {
  let vm;
  beforeAll(
    async () => (vm = await startCollecting({ worker, files: { "include/n.hrl": "-define(N, 7)." } })),
  );
  beforeEach(() => Object.assign(vm.printed, { stdout: "", stderr: "" }));
  afterAll(() => vm.dispose());

  const isRegistered = async (name) => (await vm.call("erlang", "whereis", [atom(name)])) !== undefined;

  describe("calls", () => {
    test("call and eval give values", async () => {
      expect(await vm.call("lists", "sum", [[1, 2, 3]])).toBe(6);
      expect(await vm.eval("X = 2, X * 21.")).toBe(42);
      expect(await vm.eval("X = 3. X + Y", { bindings: { Y: 1 } })).toBe(4);
    });

    test("an exception has its class, reason and stack", async () => {
      await vm.load("-module(fussy).\n-export([f/1]).\nf(1) -> one.");
      const error = await failureOf(vm.call("fussy", "f", [2]));
      expect(error).toBeInstanceOf(ErlangError);
      expect(error).toMatchObject({ class: "error", reason: atom("function_clause") });
      expect(error.stacktrace).toEqual([
        { module: "fussy", function: "f", arity: 1, args: [2], file: "fussy.erl", line: 3 },
      ]);
      expect(error.message).toContain("no function clause matching fussy:f(2)");
      expect(await failureOf(vm.eval("throw({a, 1})"))).toMatchObject({
        class: "throw",
        reason: tuple(atom("a"), 1),
      });
      expect(await failureOf(vm.eval("exit(self(), kill)"))).toMatchObject({
        class: "exit",
        reason: atom("killed"),
      });
    });

    test("calls run side by side", async () => {
      const waiter = await vm.spawn();
      const waiting = vm.eval("P ! self(), receive X -> X end", { bindings: { P: waiter.pid } });
      await vm.send(await waiter.receive(), 5);
      expect(await waiting).toBe(5);
    });
  });

  describe("code", () => {
    const FAULTY = "-module(faulty).\n-export([f/1]).\nf(Unused) ->\n  Missing.";

    test("compile errors and warnings have positions", async () => {
      const error = await failureOf(vm.load(FAULTY));
      const at = (severity, line, column, message) => ({
        severity,
        file: "faulty.erl",
        line,
        column,
        message,
      });
      expect(error).toBeInstanceOf(CompileError);
      expect(error.errors).toEqual([at("error", 4, 3, "variable 'Missing' is unbound")]);
      expect(error.warnings).toEqual([at("warning", 3, 3, "variable 'Unused' is unused")]);
      expect(error.message).toBe("faulty.erl:4:3: variable 'Missing' is unbound");
      expect(await vm.check(FAULTY)).toEqual([...error.errors, ...error.warnings]);
      expect(await vm.check(`\ufeff${FAULTY}`)).toEqual(await vm.check(FAULTY));
      expect((await failureOf(vm.eval("1 +\n )"))).errors).toMatchObject([{ line: 2, column: 2 }]);
      expect((await failureOf(vm.eval("1, Y"))).errors).toMatchObject([{ line: 1, column: 4 }]);
    });

    test("what cannot be loaded says why", async () => {
      await expect(vm.load("-module(lists).")).rejects.toThrow("give yours another name");
      await expect(vm.load(readBeam("script").subarray(0, 60))).rejects.toThrow("damaged");
      await expect(vm.load(new Uint8Array([255]))).rejects.toThrow("cannot translate from UTF-8");
    });

    test("compiling does not load, and loading again upgrades", async () => {
      const source = (body) => `-module(live). -export([n/0]). -include("include/n.hrl"). n() -> ${body}.`;
      const { module, beam } = await vm.compile(source("?N"));
      expect(await vm.call("erlang", "module_loaded", [atom(module)])).toBe(false);
      expect(await vm.load(beam)).toEqual({ module: "live", warnings: [] });
      expect(await vm.call("live", "n")).toBe(7);
      for (const n of [8, 9]) {
        await vm.load(source(n));
        expect(await vm.call("live", "n")).toBe(n);
      }
    });
  });

  describe("programs", () => {
    test("get their arguments, and print", async () => {
      const result = await vm.run('main(A) -> io:format("~ts~n", [A]), io:put_chars(standard_error, "e").', {
        args: ["a", "λ"],
      });
      expect(result).toEqual({ exitCode: 0, warnings: [] });
      expect(vm.printed).toEqual({ stdout: "aλ\n", stderr: "e" });
    });

    test.each([
      ["no module", (n) => `main(_) -> timer:sleep(20), halt(${n}).`],
      ["one module and different code", (n) => `-module(twin). main(_) -> timer:sleep(20), halt(${n}).`],
      ["the same code", () => "-module(twin). main([N]) -> timer:sleep(20), halt(list_to_integer(N))."],
    ])("that are started together with %s each run their own", async (_, source) => {
      const results = await Promise.all([1, 2, 3].map((n) => vm.run(source(n), { args: [`${n}`] })));
      expect(results.map(({ exitCode }) => exitCode)).toEqual([1, 2, 3]);
    });

    test("without a module's name do not wait for each other", async () => {
      const stdin = new Input();
      const reader = vm.run('main(_) -> eof = io:get_line("").', { stdin });
      expect((await vm.run("main(_) -> halt(2).")).exitCode).toBe(2);
      stdin.end();
      expect((await reader).exitCode).toBe(0);
    });

    test("can be the ArrayBuffer of a .beam file", async () => {
      const { beam } = await vm.compile("-module(four). -export([main/1]). main(_) -> halt(4).");
      expect((await vm.run(beam.buffer)).exitCode).toBe(4);
    });

    test("halt ends only the program, with all its processes", async () => {
      const source = `main(_) -> register(left, spawn(timer, sleep, [infinity])),
        spawn(fun() -> halt(3) end), timer:sleep(infinity).`;
      expect((await vm.run(source)).exitCode).toBe(3);
      expect(await isRegistered("left")).toBe(false);
    });

    test("an exception is printed and given", async () => {
      const { exitCode, error } = await vm.run("main(_) ->\n error(oops).", { file: "app.erl" });
      expect([exitCode, error.reason]).toEqual([127, atom("oops")]);
      expect(error.stacktrace).toMatchObject([{ file: "app.erl", line: 2 }]);
      expect(vm.printed.stderr).toMatch(/^exception error: oops/);
    });

    test("can have their own input, output and log", async () => {
      const [stdin, output] = [new Input(), transcript()];
      const source = `main(_) -> {ok, [N]} = io:fread("n? ", "~d"), logger:error("n is ~w", [N]),
        io:format("~tp", [[io:get_line(""), io:get_line("")]]).`;
      const running = vm.run(source, { stdin, stdout: output.write });
      await output.until("n? ");
      for (const chunk of ["12\n", new Uint8Array([0xc3]), new Uint8Array([0xa9, 10])]) stdin.write(chunk);
      stdin.end();
      expect((await running).exitCode).toBe(0);
      expect(output.text).toMatch(/^n\? =ERROR REPORT.*\nn is 12\n\["é\\n",eof\]$/);
      expect(vm.printed.stdout).toBe("");
    });

    test("can tell an input that fails from one that ends", async () => {
      const source = 'main(_) -> io:format("~p", [[io:get_line(""), io:get_line("")]]).';
      const output = transcript();
      await vm.run(source, { stdin: failingInput(), stdout: output.write });
      expect(output.text).toBe('["a line\\n",{error,eio}]');
    });

    test("with keepAlive, processes last until the abort", async () => {
      const stop = new AbortController();
      await vm.load(COUNTER);
      await vm.run({ module: "counter", function: "start_link" }, { keepAlive: true, signal: stop.signal });
      expect(await isRegistered("counter")).toBe(true);
      stop.abort();
      expect(await isRegistered("counter")).toBe(false);
    });
  });

  describe("stopping", () => {
    test.each([
      ["a loop", "(fun Loop() -> Loop() end)()"],
      ["a sleep", "timer:sleep(infinity)"],
      ["a flood of output", '(fun Loop() -> io:put_chars(binary:copy(~"x", 999)), Loop() end)()'],
      ["a flood of processes", "(fun Loop() -> spawn(Loop), timer:sleep(1), Loop() end)()"],
    ])("a signal stops %s", async (_, expression) => {
      const count = () => vm.call("erlang", "system_info", [atom("process_count")]);
      const before = await count();
      const stop = new AbortController();
      const stdout = () => setTimeout(() => stop.abort("enough"), 20);
      const running = vm.run(`main(_) -> io:nl(), ${expression}.`, { stdout, signal: stop.signal });
      await expect(running).rejects.toBe("enough");
      expect(await count()).toBeLessThanOrEqual(before);
    });

    test("a time limit stops a call and what it has spawned", async () => {
      const source = "register(child, spawn(fun Loop() -> Loop() end)), timer:sleep(infinity)";
      expect(await failureOf(vm.eval(source, { timeLimit: 100 }))).toBeInstanceOf(TimeoutError);
      expect(await isRegistered("child")).toBe(false);
    });

    test.each(["call", "process"])("stopping a %s finds processes whose parents have ended", async (kind) => {
      const [stop, caller] = [new AbortController(), kind === "call" ? vm : await vm.spawn()];
      vm.register("stop", () => stop.abort("enough"));
      const source = `{_, Parent} = spawn_monitor(fun() -> register(orphan, spawn(timer, sleep, [infinity])) end),
        receive {'DOWN', Parent, _, _, _} -> js:call(stop, []), timer:sleep(infinity) end`;
      await expect(caller.eval(source, { signal: stop.signal })).rejects.toBe("enough");
      expect(await isRegistered("orphan")).toBe(false);
    });

    test("what a call with a limit leaves behind can print, and its group leader ends with it", async () => {
      const source = '{spawn(fun() -> receive go -> io:put_chars("late") end end), group_leader()}';
      const [Left, Leader] = await vm.eval(source, { timeLimit: 600_000 });
      await vm.eval("monitor(process, Leader), Left ! go, receive _ -> ok end", {
        bindings: { Left, Leader },
      });
      expect(vm.printed.stdout).toBe("late");
    });

    test("a signal that has aborted keeps a call from starting", async () => {
      await expect(vm.eval("halt()", { signal: AbortSignal.abort("no") })).rejects.toBe("no");
      expect(await vm.eval("1")).toBe(1);
    });
  });

  describe("processes", () => {
    test("a server outlives the call that started it, and gets casts in order", async () => {
      await vm.load(COUNTER);
      await vm.call("counter", "start_link");
      const items = [Array(200_000).fill(0.5), 1, 2];
      const server = vm.server("counter");
      await Promise.all(items.map((item) => server.cast(item)));
      expect((await server.call(atom("get"))).map((item) => item.length ?? item)).toEqual([200_000, 1, 2]);
      await vm.call("gen_server", "stop", [atom("counter")]);
      expect((await failureOf(server.call(1))).reason.elements[0]).toBe(atom("noproc"));
    });

    test("messages come to JavaScript until the process is closed", async () => {
      const me = await vm.spawn({ name: "me" });
      await expect(me.receive({ timeLimit: 1 })).rejects.toThrow(TimeoutError);
      await vm.eval("[me ! N || N <- [1, 2, 3]]");
      await me.close();
      const seen = [];
      for await (const message of me) seen.push(message);
      expect([seen, await me.exited]).toEqual([[1, 2, 3], atom("shutdown")]);
      await expect(vm.send("me", 1)).rejects.toMatchObject({ reason: atom("badarg") });
    });

    test("a process keeps its variables and tables", async () => {
      const session = await vm.spawn();
      const first = session.eval("T = ets:new(t, []), receive after 5 -> ets:insert(T, {k, 1}) end");
      expect(await session.eval("ets:lookup_element(T, k, 2)")).toBe(1);
      expect(await first).toBe(true);
      await expect(session.call("timer", "sleep", [60_000], { timeLimit: 5 })).rejects.toThrow(TimeoutError);
      expect(await session.exited).toBe(atom("killed"));
    });
  });

  describe("registered functions", () => {
    test("give values at once or later, and may call back", async () => {
      vm.register("add", (a, b) => a + b);
      vm.register("twice", async (n) => 2 * (await vm.eval("js:call(add, [N, 1])", { bindings: { N: n } })));
      expect(await vm.eval("js:call(twice, [20])")).toBe(42);
    });

    test.each([
      ["a throw", () => JSON.parse("{"), '{js_error, ~"SyntaxError", _}'],
      ["a rejection", () => Promise.reject("no"), '{js_error, ~"Error", ~"no"}'],
      ["an ErlangError", () => Promise.reject(new ErlangError(atom("mine"))), "mine"],
      ["a result without an Erlang form", async () => NaN, '{js_error, ~"TypeError", _}'],
    ])("%s is an Erlang error", async (_, implementation, pattern) => {
      vm.register("f", implementation);
      expect(await vm.eval(`try js:call(f, []) catch error:${pattern} -> caught end`)).toBe(atom("caught"));
    });

    test("nothing else can be called", async () => {
      for (const name of ["eval", "constructor", "toString"]) {
        const { reason } = await failureOf(vm.call("js", "call", [atom(name), []]));
        expect(reason).toEqual(tuple(atom("not_registered"), atom(name)));
      }
    });
  });

  test("files are shared with Erlang", async () => {
    await vm.fs.writeFile("/a/b/λ.txt", "one");
    await vm.fs.writeFile("/a/b/λ.txt", new Uint8Array([33]), { append: true });
    expect(text(await vm.eval('{ok, B} = file:read_file("a/b/λ.txt"), B'))).toBe("one!");
    await vm.fs.mkdir("/a/c/d");
    await vm.fs.rename("/a/b/λ.txt", "/a/moved");
    expect(await vm.fs.readdir("/a")).toEqual(["b", "c", "moved"]);
    expect(await vm.fs.stat("/a/moved")).toMatchObject({ type: "regular", size: 4 });
    await vm.fs.remove("/a");
    const error = await failureOf(vm.fs.readText("/a/moved"));
    expect(error).toBeInstanceOf(FileError);
    expect(error).toMatchObject({ code: "ENOENT", path: "/a/moved" });
  });

  test("an instance's input that fails is reported, and ends", () =>
    withInstance({ worker, stdin: failingInput() }, async (other) => {
      expect(await other.eval('io:get_line(""), io:get_line("")')).toBe(atom("eof"));
      expect(other.printed.stderr).toBe("clause: standard input has failed: Error: torn\n");
    }));

  test("instances are independent, and each ends in its own way", async () => {
    await vm.eval("persistent_term:put(k, 1)");
    await withInstance({ worker, stdin: "a line\n", timeLimit: 60_000 }, async (other) => {
      expect(await other.eval("persistent_term:get(k, none)")).toBe(atom("none"));
      expect(text(await other.call("io", "get_line", [""]))).toBe("a line\n");
      expect(await failureOf(other.eval("halt(5)"))).toMatchObject({ name: "ExitError", exitCode: 5 });
      expect(await other.exited).toBe(5);
    });
    const disposed = await Clause.start({ worker });
    const pending = failureOf(disposed.eval("(fun Loop() -> Loop() end)()"));
    await disposed.dispose();
    expect(await pending).toBeInstanceOf(ExitError);
    await expect(disposed.eval("1")).rejects.toThrow("disposed");
    expect(await vm.eval("persistent_term:get(k)")).toBe(1);
  });

  test("a program that stops the system has its status", () =>
    withInstance({ worker }, async (other) => {
      expect((await other.run("main(_) -> init:stop(3), timer:sleep(infinity).")).exitCode).toBe(3);
      expect(await other.exited).toBe(3);
    }));

  test("starting can fail or be given up", async () => {
    await expect(startCollecting({ worker, flags: ["--nonsense"] })).rejects.toMatchObject({ exitCode: 2 });
    const stop = new AbortController();
    const starting = Clause.start({ worker, signal: stop.signal });
    stop.abort("never mind");
    await expect(starting).rejects.toBe("never mind");
  });

  test("the shell runs on a terminal, beside the API", async () => {
    const screen = transcript();
    let type;
    const subscription = { dispose: () => undefined };
    const onData = (listener) => ((type = listener), subscription);
    const terminal = { cols: 80, rows: 24, write: screen.write, onData, onResize: () => subscription };
    await withInstance({ worker, terminal }, async (shell) => {
      await screen.until("1> ");
      await shell.load("-module(answer). -export([get/0]). get() -> 6 * 7.");
      type("answer:get().\r");
      await screen.until("42\r\n");
      type("halt(4).\r");
      expect(await shell.exited).toBe(4);
    });
  });
});
