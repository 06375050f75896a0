// What a runtime fetches of dist/web, when it does, and how much that is.
import { readFileSync } from "node:fs";
import { closeChromium } from "../tools/targets/chromium.js";
import { downloadSize, readAsset, runFetching as runInPage } from "../tools/targets/fetching.js";
import { chromium, native, node } from "../tools/targets/index.js";
import { inProject } from "../tools/targets/paths.js";
import { readBeam, runFixture, success } from "./support/harness.js";

afterAll(closeChromium);

const AT_START = ["clause.wasm", "boot.pack"];

async function runFetching(args, options) {
  const files = {
    "fetching.beam": readBeam("fetching"),
    "hello.erl": readFileSync(inProject("examples/hello.erl")),
  };
  const { status, stdout, stderr, fetched } = await runInPage(args, { files, ...options });
  return { status, stdout, stderr, fetched };
}

/** A `load` that gives what `fault` does the first time that `faulty` is asked for. */
function failingOnce(faulty, fault) {
  const faults = [fault];
  return (name) => ((name === faulty && faults.pop()) || readAsset)(name);
}

function offline() {
  throw new Error("the network is down");
}

const USES = [
  ["server", "{echo,1.5}\n", []],
  [
    "crypto",
    "<<186,120,22,191>>\n",
    ["crypto.pack", "crypto.wasm", "system.pack", "language.pack", "accelerators.wasm"],
  ],
  ["zstd", "there and back\n", ["stdlib.pack", "accelerators.wasm", "zstd.wasm"]],
  ["re", "re_pattern {match,[{1,2}]}\n", ["re.wasm"]],
  ["read", "FOR1\n", ["mnesia.pack"]],
  ["math", "{2.0,1024.0,0.0,1.0}\n", ["math.wasm"]],
  ["absent", "{ok,{127,0,0,1}}\n", ["network.pack"]],
];

test.each(USES)("the program %s fetches only what it uses", async (use, stdout, more) => {
  expect(await runFetching(["fetching.beam", use])).toEqual({
    ...success(stdout),
    fetched: [...AT_START, ...more],
  });
});

test.each(USES.slice(1, 4))("the program %s runs in Chromium", async (use, stdout) => {
  expect(await runFixture(chromium, "fetching", [use])).toEqual(success(stdout));
});

test("the names and sizes of all files are known without their packs", async () => {
  const outcome = await runFetching(["fetching.beam", "listing"]);
  expect(outcome).toMatchObject(success("true true\n"));
  expect(outcome.fetched).not.toContain("ssl.pack");
});

test("other processes run while one waits for a pack", async () => {
  let release;
  const released = new Promise((resolve) => (release = resolve));
  const load = (name) => (name === "mnesia.pack" ? released.then(() => readAsset(name)) : readAsset(name));
  const outcome = await runFetching(["fetching.beam", "meanwhile"], { load, printed: release });
  expect(outcome).toMatchObject(success("parked\nnormal\n"));
});

test.each([
  ["read", "mnesia.pack", offline, "eio", "the network is down"],
  ["read", "mnesia.pack", () => readAsset("eunit.pack"), "eio", "damaged"],
  ["math", "math.wasm", offline, "undef", "the network is down"],
  ["absent", "network.pack", offline, "undef", "the network is down"],
  ["crypto", "crypto.pack", offline, "undef", "the network is down"],
  ["crypto", "crypto.wasm", offline, "undef", "the network is down"],
  ["zstd", "zstd.wasm", () => readAsset("clause.wasm"), "undef", "not a side module"],
  ["re", "re.wasm", offline, "undef", "the network is down"],
])(
  "the program %s gets an error for a faulty %s, and can try again",
  async (use, name, fault, error, reason) => {
    const outcome = await runFetching(["fetching.beam", "twice", use], { load: failingOnce(name, fault) });
    expect(outcome.status).toBe(0);
    expect(outcome.stdout).toContain(`${error}\n`);
    expect(outcome.stdout).toContain(USES.find(([each]) => each === use)[1]);
    expect(outcome.stderr).toMatch(new RegExp(`cannot load ${name}: .*${reason}`));
  },
);

test("a process of kernel outlasts fetches that fail", async () => {
  let failures = 2;
  const load = (name) => (name === "system.pack" && failures-- > 0 ? offline() : readAsset(name));
  expect(await runFetching(["fetching.beam", "kernel"], { load })).toMatchObject({
    ...success("true\n"),
    stderr: "clause: cannot load system.pack: the network is down\n".repeat(2),
  });
});

test("the system outlives the network", async () => {
  const load = (name) => (AT_START.includes(name) ? readAsset(name) : offline());
  const outcome = await runFetching(["fetching.beam", "offline"], { load });
  expect(outcome.status).toBe(0);
  expect(outcome.stdout).toContain("[undef,undef,eio,undef]\n");
  expect(outcome.stdout).toContain("{echo,1.5}\n");
});

test("a program runs without the accelerators if they cannot be fetched", async () => {
  const load = failingOnce("accelerators.wasm", offline);
  expect(await runFetching(["fetching.beam", "zstd"], { load })).toMatchObject({
    ...success("there and back\n"),
    stderr: "clause: cannot load accelerators.wasm: the network is down\n",
  });
});

test("the packs give every file as the native archive does", async () => {
  const [expected, actual] = await Promise.all(
    [native, node].map((each) => runFixture(each, "fetching", ["checksums"])),
  );
  expect(expected.stdout).toContain("/ebin/lists.beam");
  expect(actual).toEqual({ ...expected, stdout: expected.stdout.replace(/^.*\/NOTICES\.txt .*\n/m, "") });
});

test("outlines have the functions, digests and lines of their modules", async () => {
  const [expected, actual] = await Promise.all(
    [native, node].map((each) => runFixture(each, "fetching", ["outlines"])),
  );
  expect(expected.stdout).toMatch(/gb_sets,from_ordset.*line,\d+/);
  expect(actual).toEqual(expected);
});

test("a small program leaves the linear memory under 16 MB", async () => {
  const files = { "fetching.beam": readBeam("fetching") };
  const { status, memoryBytes } = await runInPage(["fetching.beam", "server"], { files });
  expect(status).toBe(0);
  expect(memoryBytes).toBeLessThan(16_000_000);
});

// If this fails, tools/boot_functions.txt may be out of date.
test.each([
  ["a gen_server", ["fetching.beam", "server"], 640_000],
  ["compiling a program", ["hello.erl"], 1_400_000],
])("the download for %s stays small", async (_, args, limit) => {
  const { status, fetched } = await runFetching(args);
  expect(status).toBe(0);
  expect(downloadSize(fetched)).toBeLessThan(limit);
});
