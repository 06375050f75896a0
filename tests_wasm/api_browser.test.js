// What is particular to the JavaScript API in a browser. The pages have a strict CSP, and no COOP or COEP.
import { readFile } from "node:fs/promises";
import { closeChromium, withPage } from "../tools/targets/chromium.js";
import { inProject } from "../tools/targets/paths.js";
import { startEchoServer } from "./support/echo_server.js";
import { THREADS } from "./support/embedding.js";
import { FULL, TIMEOUT } from "./support/harness.js";
import { withSite } from "./support/site.js";

afterAll(closeChromium);

/** Calls `use` with a function that opens tabs of one profile, in each of which the package is `api`. */
function withTabs(site, use) {
  return withSite(inProject("dist"), site, (origin) =>
    withPage("/", async (first) => {
      const context = await first.context().browser().newContext();
      const openTab = async () => {
        const page = await context.newPage();
        await page.goto(`${origin}/`);
        await page.evaluate(async () => void (globalThis.api = await import("/js/browser/index.js")));
        return page;
      };
      return use(openTab, origin).finally(() => context.close());
    }),
  );
}

const withTab = (site, use) => withTabs(site, async (openTab, origin) => use(await openTab(), origin));

/** Starts the tab's `vm`, and gives the error if that fails. */
const start = (page, options) =>
  page.evaluate(
    (given) => globalThis.api.Clause.start(given).then((vm) => void (globalThis.vm = vm), String),
    options,
  );

/** Evaluates Erlang in the tab's `vm`, and gives the result as Erlang prints it. */
const evaluate = (page, source) =>
  page.evaluate(
    async (code) =>
      globalThis.api.text(await globalThis.vm.eval(`io_lib:format("~0tp", [begin ${code} end])`)),
    source,
  );

/** The main thread has its turn in most other tests here. */
const SOME_THREADS = THREADS.filter(({ worker }) => FULL || worker);

describe.each(SOME_THREADS)("on $thread", ({ worker }) => {
  test("the API works, and Erlang code has only what it is given", () =>
    withTab({}, async (page) => {
      const seen = await page.evaluate(async (worker) => {
        const { Clause, atom } = globalThis.api;
        let printed = "";
        const stop = new AbortController();
        const vm = (globalThis.vm = await Clause.start({
          worker,
          stdin: "typed\r\n",
          stdout: (text) => (printed += text),
          environment: { COLOUR: "teal" },
          drivers: { echo: (port) => ({ output: port.send }) },
          nifs: { main__escript: { twice: async (n) => 2 * n } },
        }));
        const source = `main([A]) -> ok = erlang:load_nif("x", 0), io:format("~s ~s~w", [A, io:get_line(""), twice(4)]).
          twice(_) -> erlang:nif_error(unbound).`;
        const { exitCode } = await vm.run(source, { args: ["a"] });
        const flood = 'main(_) -> io:put_chars(binary:copy(~"x", 999)), main([]).';
        const stdout = () => setTimeout(() => stop.abort("stopped"), 20);
        const stopped = await vm.run(flood, { stdout, signal: stop.signal }).catch((reason) => reason);
        return [exitCode, printed, stopped, (await vm.eval("ok")) === atom("ok")];
      }, worker);
      expect(seen).toEqual([0, "a typed\n8", "stopped", true]);
      const answers = {
        '{os:type(), os:getenv("COLOUR"), os:getenv("PATH")}': '{{unix,browser},"teal",false}',
        'P = open_port({spawn, "echo"}, []), port_command(P, "hi"), receive {P, M} -> M end': '{data,"hi"}',
        'try os:cmd("true") catch error:_ -> refused end': "refused",
        "try gen_tcp:listen(0, [{ip, loopback}]) of {ok, _} -> open; _ -> no catch _:_ -> no end": "no",
        'element(1, erl_ddll:load(".", "echo_drv"))': "error",
        "element(1, inet_dns:decode(<<0:96>>))": "ok",
        '{ok, F} = file:open("abc", [ram, read]), file:read(F, 2)': '{ok,"ab"}',
        'js:fetch("http://localhost/")': "{error,enotsup}",
      };
      for (const [source, answer] of Object.entries(answers))
        expect(await evaluate(page, source)).toBe(answer);
    }));

  test("what was synced survives a closed tab, and a second tab cannot overwrite it", () =>
    withTabs({}, async (openTab) => {
      const mounted = (more) => ({ worker, mounts: { "/data": { store: "test", ...more } } });
      const [first, second] = [await openTab(), await openTab()];
      await start(first, mounted());
      const prepare = `ok = file:set_cwd("/data"), ok = file:make_dir("d"), ok = file:write_file("gone", "x"),
        {ok, F} = file:open("f", [write]), ok = file:write(F, binary:copy(~"a", 100000)), ok = file:sync(F),
        {ok, 2} = file:position(F, 2), ok = file:truncate(F), ok = file:pwrite(F, 70000, "z"),
        ok = file:rename("f", "d/g"), ok = file:delete("gone"),
        {ok, t} = dets:open_file(t, []), ok = dets:insert(t, {k, v}), ok = file:sync(F), dets:sync(t)`;
      expect(await evaluate(first, prepare)).toBe("ok");
      expect(await start(second, mounted())).toMatch(/^StorageError: .* in use by another tab/);
      await start(second, mounted({ readOnly: true }));
      expect(await evaluate(second, '{file:list_dir("/data/d"), file:delete("/data/t")}')).toBe(
        '{{ok,["g"]},{error,erofs}}',
      );

      const waiting = start(second, mounted({ wait: true }));
      await first.close();
      await waiting;
      const inspect = `{ok, <<"aa", 0:(8 * 69998), "z">>} = file:read_file("/data/d/g"),
        {ok, t} = dets:open_file(t, [{file, "/data/t"}, {access, read}]), ok = file:write_file("/data/d/late", "x"),
        {filelib:wildcard("*", "/data"), dets:lookup(t, k)}`;
      expect(await evaluate(second, inspect)).toBe('{["d","t"],[{k,v}]}');
      await second.evaluate(() => globalThis.vm.dispose());
      await start(second, mounted());
      expect(await evaluate(second, 'file:read_file("/data/d/late")')).toBe('{ok,<<"x">>}');
    }));
});

test("the shell edits, completes, recalls and restarts on xterm.js", () => {
  const xterm = inProject("node_modules/@xterm/xterm/lib/xterm.mjs");
  const intercept = async (path, response) =>
    path === "/xterm.js" && response.setHeader("Content-Type", "text/javascript").end(await readFile(xterm));
  return withTab({ intercept }, async (page) => {
    await page.evaluate(async () => {
      const terminal = (globalThis.terminal = new (await import("/xterm.js")).Terminal({
        cols: 70,
        rows: 40,
      }));
      globalThis.vm = await globalThis.api.Clause.start({ terminal, worker: true });
    });
    const screen = () =>
      page.evaluate(() => {
        const { active } = globalThis.terminal.buffer;
        return Array.from({ length: active.length }, (_, row) =>
          active.getLine(row).translateToString().trimEnd(),
        );
      });
    for (const [keys, shown] of [
      ["", /^1>$/m],
      ["lists:rever\t", /lists:reverse\($/m],
      ["[1, 3\x7f2]).\r", /^\[2,1\]\n2>/m],
      ["\x1b[A", /^2> lists:reverse\(\[1, 2\]\)\.$/m],
      ["\r", /^\[2,1\]\n3>/m],
      ["io:columns().\r", /^{ok,70}$/m],
      ["exit(self(), kill).\r", /exception exit: killed\n\d>$/m],
      ["\x07", /User switch command/],
    ]) {
      await page.evaluate((typed) => globalThis.terminal.input(typed), keys);
      const shows = async () => (await screen()).join("\n");
      for (const end = Date.now() + TIMEOUT; Date.now() < end && !shown.test(await shows());)
        await page.waitForTimeout(20);
      expect(await shows()).toMatch(shown);
    }
  });
});

test("a full store is an ordinary error, until there is room again", () =>
  withTab({}, async (page, origin) => {
    const session = await page.context().newCDPSession(page);
    await session.send("Storage.overrideQuotaForOrigin", { origin, quotaSize: 1 << 20 });
    await start(page, { mounts: { "/data": { store: "full", quota: 1 << 23 } } });
    const store = (size) => `{ok, F} = file:open("/data/f", [write, raw]),
      {file:write(F, rand:bytes(${size})), file:sync(F)}`;
    expect(await evaluate(page, store(1 << 22))).toBe("{ok,{error,enospc}}");
    expect(await evaluate(page, store(1 << 24))).toBe("{{error,enospc},ok}");
    expect(await evaluate(page, store(100))).toBe("{ok,ok}");
  }));

test("dispose tells when it could not save a store because the Worker was stuck", () =>
  withTab({}, async (page) => {
    const outcome = await page.evaluate(async () => {
      const vm = await globalThis.api.Clause.start({ worker: true, mounts: { "/data": { store: "stuck" } } });
      // From here on the Worker hears nothing, as in one long builtin.
      globalThis.Worker.prototype.postMessage = () => undefined;
      return vm.dispose().catch(String);
    });
    expect(outcome).toMatch(/^StorageError: .*may be lost/);
  }));

test("a store of this format is read, and a newer one is left alone", () =>
  withTab({}, async (page) => {
    const write = (version) =>
      new Promise((resolve) => {
        const request = globalThis.indexedDB.open(`clause-erlang:v${version}`, version);
        request.onupgradeneeded = () => {
          const [nodes, blocks] = ["nodes", "blocks"].map((name) => request.result.createObjectStore(name));
          const attributes = { permissions: 0o700, accessTime: 1, modificationTime: 2 };
          nodes.put({ ...attributes, contents: [["f", 1]] }, 0);
          nodes.put({ ...attributes, contents: 32769 }, 1);
          blocks.put(new Uint8Array([7]), [1, 1]);
        };
        request.onsuccess = () => resolve(request.result.close());
      });
    for (const version of [1, 2]) await page.evaluate(write, version);
    await start(page, { mounts: { "/data": { store: "v1" } } });
    expect(await evaluate(page, '{ok, <<0:32768/unit:8, B>>} = file:read_file("/data/f"), B')).toBe("7");
    expect(await start(page, { mounts: { "/data": { store: "v2" } } })).toMatch(
      /^StorageError: .*newer version/,
    );
  }));

test("fetch and WebSocket work through their drivers", async () => {
  const server = await startEchoServer();
  await withTab({}, async (page) => {
    await page.evaluate(async (host) => {
      const { Clause, fetchDriver, webSocketDriver } = globalThis.api;
      const fetch = fetchDriver({ allow: [`http://${host}`] });
      const websocket = webSocketDriver({ allow: [`ws://${host}`] });
      globalThis.vm = await Clause.start({ worker: true, drivers: { fetch, websocket } });
    }, server.host);
    const source = `{ok, #{body := Body}} = js:fetch("http://${server.host}/", #{method => post, body => "hi"}),
      P = open_port({spawn_driver, "websocket ws://${server.host}/"}, [binary]), port_command(P, Body),
      receive {P, Message} -> Message end`;
    expect(await evaluate(page, source)).toBe('{data,<<"POST - hi">>}');
  }).finally(server.close);
});

describe("loading", () => {
  const asked = [];
  async function intercept(path, response) {
    asked.push(path);
    if (path.startsWith("/app/")) response.setHeader("Content-Type", "text/html").end("\n<!doctype html>");
    if (path.startsWith("/untyped/"))
      response.end(await readFile(inProject(path.replace("/untyped", "dist/web"))));
    return response.writableEnded;
  }

  test.each(SOME_THREADS)("the files can be anywhere, and progress is reported, on $thread", ({ worker }) =>
    withTab({ intercept }, async (page) => {
      asked.length = 0;
      const reports = await page.evaluate(async (worker) => {
        const seen = [];
        await globalThis.api.Clause.start({
          worker,
          assets: "untyped",
          onProgress: (report) => seen.push(report),
        });
        return seen.filter(({ asset }) => asset === "clause.wasm");
      }, worker);
      const { length } = await readFile(inProject("dist/web/clause.wasm"));
      expect(reports.at(0)).toEqual({ asset: "clause.wasm", loaded: 0, total: length });
      expect(reports.at(-1)).toEqual({ asset: "clause.wasm", loaded: length, total: length });
      expect(asked.filter((path) => path.startsWith("/web/"))).toEqual([]);
    }),
  );

  test("errors name the fix", async () => {
    await withTab({ intercept }, async (page) => {
      expect(await start(page, { assets: "/none/", worker: true })).toMatch(
        /^AssetError: .*404.*option `assets`/,
      );
      expect(await start(page, { assets: "/app/" })).toMatch(/^AssetError: .*sent HTML.*option `assets`/);
      expect(await start(page, { worker: true, workerUrl: "/none.js" })).toMatch(
        /^AssetError: .*`workerUrl`/,
      );
      await page.evaluate(() => void (WebAssembly.validate = () => false));
      expect(await start(page, {})).toMatch(/^AssetError: .*tail calls.*Firefox 121/);
    });
    await withTab({ policy: "script-src 'self'" }, async (page) => {
      expect(await start(page, {})).toMatch(/^AssetError: .*add 'wasm-unsafe-eval'/);
    });
  });
});
