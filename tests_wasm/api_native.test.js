// Drivers and NIFs that are written in JavaScript.
import { atom, ErlangError, fetchDriver, text, tuple, webSocketDriver } from "../dist/js/node/index.js";
import { WebSocket } from "ws";
import { failureOf, startCollecting, THREADS, withInstance } from "./support/embedding.js";
import { startEchoServer } from "./support/echo_server.js";

const later = (value) => new Promise((resolve) => setTimeout(resolve, 1, value));
const jsError = (name, message) => tuple(atom("js_error"), name, message);

const MATHS = `-module(maths).
-export([add/2, slow/1, fail/0, twice/1, load/0]).
-nifs([add/2, slow/1, fail/0]).
load() -> erlang:load_nif("./maths", 0).
add(_, _) -> erlang:nif_error(unbound).
slow(_) -> erlang:nif_error(unbound).
fail() -> erlang:nif_error(unbound).
twice(N) -> lists:sum([add(X, X) || X <- lists:seq(1, N)]).`;

describe.each(THREADS)("on $thread", ({ worker }) => {
  const closed = [];
  const echo = (port) => ({
    output: (data) => (text(data) === "throw" ? Promise.reject(new RangeError("no")) : port.send(data)),
    control: (operation, data) => later(`${operation}${text(data)}${port.argument}`),
    call(operation, term) {
      if (operation === 1) port.sendTerm(term);
      else if (operation === 2) port.end();
      else if (operation === 3) throw new ErlangError(atom("refused"));
      return [term];
    },
    close: () => closed.push(port.argument),
  });

  let vm, process;
  beforeAll(async () => (vm = await startCollecting({ worker, strings: true, drivers: { echo } })));
  beforeEach(async () => {
    process = await vm.spawn();
    await process.eval("process_flag(trap_exit, true)");
  });
  afterAll(() => vm.dispose());

  const open = (command, options = "[binary]") =>
    process.eval(`P = open_port({spawn, "${command}"}, ${options})`);
  const next = async () => [...(await process.receive())];

  test("a port takes commands, control and calls", async () => {
    const port = await open("echo an argument");
    await process.eval('port_command(P, ["a", ~"b"]), P ! {self(), {command, "c"}}');
    expect([await next(), await next()]).toEqual(
      ["ab", "c"].map((data) => [port, tuple(atom("data"), data)]),
    );
    expect(await process.eval('port_control(P, 7, "x")')).toBe("7xan argument");
    expect(await process.eval("erlang:port_call(P, 1, {1.5})")).toEqual([tuple(1.5)]);
    expect(await next()).toEqual([1.5]);
    expect(await process.eval("erlang:port_info(P, connected)")).toEqual(
      tuple(atom("connected"), process.pid),
    );
    await process.eval("port_close(P)");
    expect(closed).toContain("an argument");
  });

  test("a port's options hold", async () => {
    const port = await open("echo", "[{line, 80}, eof]");
    await process.eval('port_command(P, "a\\n"), erlang:port_call(P, 2, [])');
    expect([await next(), await next()]).toEqual([
      [port, tuple(atom("data"), tuple(atom("eol"), [97]))],
      [port, atom("eof")],
    ]);
    expect(await process.eval('port_control(P, 1, "")')).toEqual([49]);
  });

  test("a driver's failures are Erlang errors", async () => {
    const port = await open("echo");
    expect((await failureOf(process.eval("erlang:port_call(P, 3, [])"))).reason).toBe(atom("refused"));
    await process.eval('port_command(P, "throw")');
    expect(await next()).toEqual([atom("EXIT"), port, jsError("RangeError", "no")]);

    await vm.registerDriver("absent", () => Promise.reject(Object.assign(new Error(), { code: "ENOENT" })));
    const reasonOf = async (name) =>
      (await failureOf(vm.eval(`open_port({spawn_driver, "${name}"}, [])`))).reason;
    expect([await reasonOf("absent"), await reasonOf("unknown")]).toEqual([atom("enoent"), atom("badarg")]);
  });

  test("so are those that cannot be encoded", async () => {
    const fail = () => Promise.reject(new ErlangError(NaN));
    await vm.registerDriver("unopened", fail);
    expect((await failureOf(vm.eval('open_port({spawn_driver, "unopened"}, [])'))).reason).toBe(
      atom("badarg"),
    );

    await vm.registerDriver("unwritten", () => ({ output: fail }));
    const port = await open("unwritten");
    await process.eval('port_command(P, "a")');
    expect(await next()).toEqual([atom("EXIT"), port, jsError("TypeError", expect.any(String))]);
  });

  test("a slow driver makes its port busy, and gets all commands in order", async () => {
    let release;
    const [gate, seen] = [new Promise((resolve) => (release = resolve)), []];
    await vm.registerDriver("slow", () => ({
      output: (data) => gate.then(() => seen.push(data[0])),
      call: () => seen,
    }));
    await open("slow");
    const command = (n, options) => `port_command(P, binary:copy(<<${n}>>, 40000), ${options})`;
    expect(await process.eval(`[${[1, 2, 3].map((n) => command(n, "[nosuspend]"))}]`)).toEqual([
      true,
      true,
      false,
    ]);
    release();
    expect(await process.eval(`${command(4, "[]")}, erlang:port_call(P, 0, [])`)).toEqual([1, 2, 4]);
  });

  test("load_nif binds what is registered for the module", async () => {
    const loadNif = async () => [...((await vm.call("maths", "load")).elements?.[1] ?? [atom("ok")])][0].name;
    await vm.load(MATHS);
    expect(await loadNif()).toBe("load_failed");
    await vm.registerNifs("maths", { "twice/1": () => 0 });
    expect(await loadNif()).toBe("bad_lib");
    await vm.registerNifs("maths", { add: (a, b) => a + b, "slow/1": later, fail: () => null.field });
    expect([await loadNif(), await loadNif()]).toEqual(["ok", "reload"]);
    expect(await vm.call("maths", "twice", [3000])).toBe(3000 * 3001);
    expect(await vm.call("maths", "slow", [tuple(1)])).toEqual(tuple(1));
    expect((await failureOf(vm.call("maths", "fail"))).reason).toEqual(
      jsError("TypeError", expect.any(String)),
    );
  });

  test("a forged call of a NIF reaches no other JavaScript", async () => {
    for (const key of ["push", "constructor", "1000"])
      expect((await failureOf(vm.eval(`js:invoke({nif, ${key}, [1]})`))).reason).toBe(atom("badarg"));
  });

  test("NIFs can be loaded by on_load, and disposing closes the ports", async () => {
    await withInstance({ worker, drivers: { echo }, nifs: { answer: { get: () => 42 } } }, async (other) => {
      await other.load(`-module(answer). -export([get/0]). -on_load(init/0).
        init() -> erlang:load_nif("answer", []). get() -> stub.`);
      expect(await other.call("answer", "get")).toBe(42);
      await (await other.spawn()).eval('open_port({spawn_driver, "echo left open"}, [])');
    });
    expect(closed).toContain("left open");
  });
});

describe("the drivers for the network", () => {
  let server, vm;
  beforeAll(async () => {
    server = await startEchoServer();
    vm = await startCollecting({ strings: true });
  });
  afterAll(() => Promise.all([vm.dispose(), server.close()]));

  const fetched = (path, options = "#{}") => vm.eval(`js:fetch("http://${server.host}${path}", ${options})`);
  const error = (reason) => tuple(atom("error"), atom(reason));

  test("fetch reaches only what is allowed", async () => {
    expect(await fetched("/api/echo")).toEqual(error("enotsup"));
    await vm.registerDriver("fetch", fetchDriver({ allow: [`http://${server.host}/api`], bodyLimit: 100 }));
    const [, response] = await fetched(
      "/api/echo",
      '#{method => put, headers => [{"x-a", "b"}], body => ["h", $i]}',
    );
    expect([response.get(atom("status")), response.get(atom("body"))]).toEqual([201, "PUT b hi"]);
    expect(response.get(atom("headers"))).toContainEqual(tuple("x-path", "/api/echo"));
    expect(await fetched("/api/echo", "#{method => post, body => <<0:800>>}")).toEqual(error("emsgsize"));

    for (const path of ["/secret", "/apiary", "/api/../secret", "/api/%2e%2e/secret", "/api/..%2fsecret"])
      expect(await fetched(path)).toEqual(error("eacces"));
    expect((await fetched("/api/redirect")).elements[0]).toBe(atom("error"));
    expect(server.paths.filter((path) => !path.startsWith("/api/"))).toEqual([]);
    expect(
      await vm.eval('[P || P <- erlang:ports(), erlang:port_info(P, name) =:= {name, "fetch"}]'),
    ).toEqual([]);
  });

  test("a function allows a URL only by giving true", async () => {
    await vm.registerDriver("fetch", fetchDriver({ allow: async () => false }));
    expect(await fetched("/api/echo")).toEqual(error("eacces"));
    await vm.registerDriver("fetch", fetchDriver({ allow: (url) => url.host === server.host }));
    expect((await fetched("/api/echo")).elements[0]).toBe(atom("ok"));
  });

  test("a WebSocket carries binary and text", async () => {
    await vm.registerDriver("websocket", webSocketDriver({ allow: [`ws://${server.host}/api`], WebSocket }));
    const process = await vm.spawn();
    const open = (path) =>
      process.eval(`P = open_port({spawn_driver, "websocket ws://${server.host}${path}"}, [binary])`);
    expect((await failureOf(open("/secret"))).reason).toBe(atom("eacces"));
    expect((await failureOf(open("/api/refuse"))).reason).toBe(atom("econnrefused"));
    const port = await open("/api/echo");
    await process.eval(
      'port_command(P, "bytes"), erlang:port_call(P, 0, "λ"), erlang:port_call(P, 0, "bye")',
    );
    for (const event of [
      tuple(atom("data"), "bytes"),
      tuple(atom("text"), "λ"),
      tuple(atom("closed"), 4000, "bye"),
    ])
      expect(await process.receive()).toEqual(tuple(port, event));
  });
});
