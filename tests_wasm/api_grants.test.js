// What an instance under Node can reach and use: nothing but what it is granted.
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { atom, Clause, text, tuple } from "../dist/js/node/index.js";
import { inProject } from "../tools/targets/paths.js";
import { runProcess } from "../tools/targets/process.js";
import { failureOf, startCollecting, THREADS, withInstance } from "./support/embedding.js";
import { inDirectory, success, TIMEOUT } from "./support/harness.js";

const error = (reason) => tuple(atom("error"), atom(reason));

test("by default there are no files, variables, programs or sockets", () =>
  inDirectory({ secret: "x" }, (directory) =>
    withInstance({}, async (vm) => {
      expect(await vm.fs.readdir("/")).not.toContain(directory.split("/")[1]);
      expect(await vm.call("file", "read_file", [join(directory, "secret")])).toEqual(error("enoent"));
      expect(await vm.eval('os:getenv("PATH")')).toBe(false);
      expect(await vm.eval('os:find_executable("sh")')).toBe(false);
      await expect(vm.eval('os:cmd("true")')).rejects.toThrow("os:cmd");
      expect((await failureOf(vm.eval('open_port({spawn, "true"}, [])'))).reason).toBe(atom("enotsup"));
      expect(
        await vm.eval(
          "try gen_tcp:listen(0, [{ip, loopback}]) of {ok, _} -> open; _ -> no catch _:_ -> no end",
        ),
      ).toBe(atom("no"));
      await vm.eval("os:set_signal(sigusr2, handle)");
      expect(process.listenerCount("SIGUSR2") + process.listenerCount("SIGTERM")).toBe(0);
    }),
  ));

test.each(THREADS)("variables and programs can be granted on $thread", ({ worker }) =>
  withInstance(
    {
      worker,
      programs: true,
      environment: { PATH: "/bin", COLOUR: "teal" },
      mounts: { "/bin": { directory: "/bin", readOnly: true } },
    },
    async (vm) => {
      expect(text(await vm.eval('os:cmd("echo $COLOUR$HOME")'))).toBe("teal\n");
      expect(text(await vm.eval('os:find_executable("echo")'))).toBe("/bin/echo");
    },
  ),
);

describe("a granted directory", () => {
  const FILES = { secret: "hidden", "inside-not/file": "hidden", "inside/sub/file": "shown" };

  const withGrant = (mount, use) =>
    inDirectory(FILES, (top) => {
      const directory = join(top, "inside");
      const links = {
        up: "..",
        out: "../secret",
        absolute: join(top, "secret"),
        twin: join(top, "inside-not"),
        dangling: "../made",
        loop: "loop",
        "sub/near": "../sub/file",
        home: join(directory, "sub"),
      };
      for (const [name, target] of Object.entries(links)) symlinkSync(target, join(directory, name));
      execFileSync("mkfifo", [join(directory, "pipe")]);
      return withInstance({ mounts: { "/mnt/data": { directory, ...mount } } }, (vm) =>
        use(vm, directory, top),
      );
    });

  test("can be read and written", () =>
    withGrant({}, async (vm, directory) => {
      for (const path of ["sub/file", "sub/near", "home/file"])
        expect(await vm.fs.readText(`/mnt/data/${path}`)).toBe("shown");
      await vm.eval(`ok = file:set_cwd("/mnt/data/sub"), ok = file:write_file("new", "made"),
        ok = file:rename("new", "../new"), ok = file:make_symlink("file", "link"),
        ok = file:change_mode("link", 8#4755), {ok, ~"shown"} = file:read_file("link")`);
      expect(readFileSync(join(directory, "new"), "utf8")).toBe("made");
      expect(statSync(join(directory, "sub/file")).mode & 0o7777).toBe(0o755);
      expect(process.cwd()).not.toContain(directory);
    }));

  test("cannot be left by any path or link", () =>
    withGrant({}, async (vm, _, top) => {
      await vm.eval('ok = file:set_cwd("/mnt/data")');
      const attempts = {
        'read_file("../secret")': "enoent",
        'read_file("sub/../../../secret")': "enoent",
        'read_file("out")': "eacces",
        'read_file("up/secret")': "eacces",
        'read_file("absolute")': "eacces",
        'read_file("twin/file")': "eacces",
        'read_file("loop")': "eloop",
        'read_file("pipe")': "eacces",
        'read_file_info("out")': "eacces",
        'list_dir("up")': "eacces",
        'set_cwd("up")': "eacces",
        'write_file("dangling", "x")': "eacces",
        'make_dir("up/made")': "eacces",
        'delete("up/secret")': "eacces",
        'change_mode("out", 0)': "eacces",
        'rename("up/secret", "taken")': "eacces",
        'rename("sub/file", "up/made")': "eacces",
        'rename("sub/file", "/elsewhere")': "exdev",
        'rename("/mnt", "/elsewhere")': "ebusy",
        'del_dir("/mnt/data")': "ebusy",
        'make_link("out", "taken")': "eacces",
        'make_symlink("../secret", "new")': "eperm",
        'make_symlink("/", "new")': "eperm",
      };
      for (const [call, reason] of Object.entries(attempts))
        expect([call, await vm.eval(`file:${call}`)]).toEqual([call, error(reason)]);
      expect(readdirSync(top).sort()).toEqual(["inside", "inside-not", "secret"]);
    }));

  test("can be read-only", () =>
    withGrant({ readOnly: true }, async (vm) => {
      expect(await vm.fs.readText("/mnt/data/sub/file")).toBe("shown");
      for (const call of [
        'write_file(F, "x")',
        "delete(F)",
        "change_mode(F, 0)",
        "rename(F, <<F/binary, $2>>)",
      ])
        expect(await vm.eval(`file:${call}`, { bindings: { F: "/mnt/data/sub/file" } })).toEqual(
          error("erofs"),
        );
    }));

  test("must exist, and a store needs a browser", async () => {
    const start = (mount) => Clause.start({ mounts: { "/data": mount } });
    await inDirectory({}, (top) => expect(start({ directory: join(top, "none") })).rejects.toThrow("ENOENT"));
    await expect(start({ store: "name" })).rejects.toThrow("mount a `directory`");
  });
});

describe("the memory limit", () => {
  let vm, bystander;
  beforeAll(async () => {
    vm = await startCollecting({ memoryLimit: 64 << 20 });
    await vm.load(`-module(hog). -compile([export_all, nowarn_export_all]).
      heap(L) -> heap([L | L]).
      stack(0) -> []; stack(N) -> [N | stack(N - 1)].
      binaries(L) -> binaries([binary:copy(~"x", 100000) | L]).
      one_binary() -> binary:copy(~"x", 1 bsl 30).
      table() -> table(ets:new(t, []), 0).
      table(T, N) -> ets:insert(T, {N, N}), table(T, N + 1).
      text() -> io:format("~*c", [20000000, $x]).
      mail() -> self() ! {mail, self()}, mail().
      fork() -> spawn(fun fork/0), fork().
      processes() -> spawn(timer, sleep, [infinity]), hog:processes().`);
    bystander = await vm.spawn();
    await bystander.eval("Kept = lists:seq(1, 1000)");
  });
  afterAll(() => vm.dispose());

  test.each([
    ["heap", []],
    ["stack", 2 ** 40],
    ["binaries", []],
    ["one_binary"],
    ["table"],
    ["mail"],
    ["text"],
    ["processes"],
    ["fork"],
  ])("ends only a process that fills it with %s", async (...[name, ...args]) => {
    expect((await failureOf(vm.call("hog", name, args))).reason).toBe(atom("killed"));
    expect(await bystander.eval("length(Kept ++ lists:seq(1, 50000))")).toBe(51_000);
    expect(await vm.eval("io:nl()")).toBe(atom("ok"));
  });

  test("ends a process that has filled it and sleeps, rather than the next to allocate", async () => {
    const sleeper = await vm.spawn();
    await sleeper.eval('put(k, [binary:copy(~"x", 100000) || _ <- lists:seq(1, 240)]), ok');
    expect(await vm.eval('length([binary:copy(~"x", 100000) || _ <- lists:seq(1, 200)])')).toBe(200);
    expect(await sleeper.exited).toBe(atom("killed"));
  });

  test("holds for arguments and files too", async () => {
    expect((await failureOf(vm.call("erlang", "size", [new Uint8Array(80 << 20)]))).reason).toBe(
      atom("enomem"),
    );
    const fill = `{ok, F} = file:open("big", [write, raw]), file:pwrite(F, Size, "x")`;
    expect(await vm.eval(fill, { bindings: { Size: 65 << 20 } })).toEqual(error("enospc"));
    for (let round = 0; round < 2; round++) {
      expect(await vm.eval(fill, { bindings: { Size: 40 << 20 } })).toBe(atom("ok"));
      await vm.fs.remove("big");
    }
  });

  test("must leave room for booting", () =>
    expect(Clause.start({ memoryLimit: 1000 })).rejects.toThrow(RangeError));
});

test("dispose frees the memory, and lets Node exit", async () => {
  const script = `
    import { Clause } from ${JSON.stringify(inProject("dist/js/node/index.js"))};
    const memories = [];
    const { instantiate } = WebAssembly;
    WebAssembly.instantiate = async (...args) => {
      const instance = await instantiate(...args);
      if (instance.exports.memory) memories.push(new WeakRef(instance.exports.memory));
      return instance;
    };
    const vms = [await Clause.start({ timeLimit: 1e6 }), await Clause.start({ worker: true })];
    for (const vm of vms) {
      vm.eval("timer:sleep(1000000)").catch(() => {});
      await vm.spawn();
      await vm.dispose();
    }
    await new Promise(setImmediate);
    gc();
    console.log(vms.length, memories.length > 0, memories.some((memory) => memory.deref()));`;
  const command = [process.execPath, "--expose-gc", "--input-type=module", "--eval", script];
  expect(await runProcess(command, { timeout: TIMEOUT })).toEqual(success("2 true false\n"));
});
