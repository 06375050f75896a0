// What docs/limits.md promises. The limits of an embedded instance are in api_grants.test.js.
import { truncateSync } from "node:fs";
import { totalmem } from "node:os";
import { join } from "node:path";
import { closeChromium } from "../tools/targets/chromium.js";
import { chromium, native, underNodeWasi } from "../tools/targets/index.js";
import { inProject } from "../tools/targets/paths.js";
import { runProcess } from "../tools/targets/process.js";
import {
  COMMANDS,
  FULL,
  inDirectory,
  readBeam,
  run,
  runFixture,
  SANITIZED,
  success,
  TIMEOUT,
  withFlags,
} from "./support/harness.js";

afterAll(closeChromium);

const KILLED = `recursion list binaries appending huge_binary huge_tuple dictionary own_mail mail binary_mail
  system_mail table blocking ordered_table table_of_binaries tables spawning forks orphans monitors timers
  named_timers served_timers zlib_streams hash_states
  gzip_bomb zstd_bomb term_bomb backtracking formatting shared_iolist shared_display shared_encoding
  shared_message shared_arguments shared_text shared_subject persistent_terms persistent_lists`.split(/\s+/);
const REFUSED = ["impossible_binary", "bignum"];
/** It computes for seconds before it gives up. */
const SLOW = FULL ? { squaring: "system_limit" } : {};
const FATES = {
  ...SLOW,
  replaced_terms: "normal",
  erased_terms: "normal",
  ...Object.fromEntries(REFUSED.map((name) => [name, "system_limit"])),
  ...Object.fromEntries(KILLED.map((name) => [name, "killed"])),
};

describe.each([...COMMANDS, chromium])("on $name", (target) => {
  const limited = withFlags(target, "--max-memory=48M");

  test.concurrent("whoever fills the memory ends, and the others carry on", async () => {
    const report = Object.entries(FATES).map(([name, fate]) => `${name}: ${fate}\n`);
    expect(await runFixture(limited, "hogs", Object.keys(FATES))).toEqual(success(report.join("")));
  });

  test.concurrent.each(["list", "table"])("a script that fills it with a %s says so", async (name) => {
    const stderr = expect.stringContaining("the memory limit is 50331648 bytes");
    expect(await runFixture(limited, "hogs", ["alone", name])).toMatchObject({ status: 1, stderr });
  });

  test.concurrent("a server of the system drops a request that is too large", async () => {
    const dropped = [
      "error_text",
      "prompt",
      "setting",
      "metadata",
      "description",
      "inspection",
      "search_path",
    ];
    const unanswered = ["crash_reports", "stray_mail"];
    const report = [
      ...dropped.map((name) => `${name}: killed\n`),
      ...unanswered.map((name) => `${name}: normal\n`),
    ];
    expect(await runFixture(limited, "busy_servers", [...dropped, ...unanswered])).toEqual(
      success(report.join("")),
    );
  });

  test.concurrent.each(["locks", "names", "global_name", "children"])(
    "whoever fills a server of the system with %s ends",
    async (name) => {
      expect(await runFixture(limited, "busy_servers", [name])).toEqual(success(`${name}: killed\n`));
    },
  );

  test.concurrent("a full atom table ends the system", async () => {
    expect(await runFixture(withFlags(target, "--max-atoms=100000"), "hogs", ["atoms"])).toEqual({
      status: 70,
      stdout: "100000\n",
      stderr: "clause: the atom table is full (100000 atoms); see --max-atoms\n",
    });
  });

  test.concurrent("deeply nested terms compare, hash, copy, encode and print", async () => {
    // No C++ stack would hold the lesser depth either.
    const depth = FULL ? 1_000_000 : 50_000;
    const line = (name, ...levels) => `${name} [${levels.map((size) => size * depth + 1)}]\n`;
    const sizes = [
      line("list", 4, 4, 4),
      line("tuple", 4, 4, 4),
      line("map_value", 10, 10, 8),
      line("map_key", 8, 8, 6),
    ];
    expect(await runFixture(target, "deep_terms", [String(depth)])).toEqual(
      success(`${sizes.join("")}closure []\n`),
    );
  });
});

describe.each(COMMANDS)("with little memory on $name", (target) => {
  const limited = withFlags(target, "--max-memory=48M");

  test.concurrent.each(["list", "binary"])("a read of endless input as a %s fails", async (mode) => {
    const input = Buffer.alloc(30_000_000);
    expect(await runFixture(limited, "busy_servers", ["read", mode], { input })).toEqual(
      success("{error,enomem}\neof\n"),
    );
  });

  test.concurrent("a long text is converted in pieces", async () => {
    const escapes = (count) => "\\x{3E8}".repeat(count);
    expect(await runFixture(limited, "busy_servers", ["escapes"])).toEqual(
      success(escapes(100_000) + `${escapes(2000)}\n`.repeat(100) + escapes(200_001)),
    );
  });
});

test.concurrent.each(COMMANDS)(
  "room that garbage took does not get a process killed on $name",
  async (target) => {
    const limited = withFlags(target, "+S", "1", "--max-memory=256M");
    expect(await runFixture(limited, "hogs", ["garbage"])).toEqual(success("garbage: normal\n"));
  },
);

test.concurrent("no builtin takes much more than the limit, which an engine might refuse", async () => {
  const pages = (256 * 2 ** 20) / 2 ** 16;
  const capped = underNodeWasi("capped", inProject("dist/clause.wasm"), {
    engineFlags: [`--wasm-max-mem-pages=${pages}`],
  });
  expect(await runFixture(withFlags(capped, "--max-memory=192M"), "doubling")).toEqual(
    success("55 jobs were killed\n"),
  );
});

test.concurrent.each(COMMANDS)("a file that is larger than the memory is not read on $name", (target) =>
  inDirectory({ "hogs.beam": readBeam("hogs"), large: "" }, async (cwd) => {
    truncateSync(join(cwd, "large"), 100 * 2 ** 20);
    const args = ["--max-memory=48M", "hogs.beam", "read", "large"];
    expect(await target.run(args, { cwd, timeout: TIMEOUT })).toEqual(success("[{error,enomem},true]\n"));
  }),
);

test.concurrent("a large block that another thread frees does not stay resident", () =>
  inDirectory({ "hogs.beam": readBeam("hogs"), large: Buffer.alloc(8 * 2 ** 20) }, async (cwd) => {
    const outcome = await native.run(["hogs.beam", "resident", "large"], { cwd, timeout: TIMEOUT });
    expect(outcome).toEqual(success(expect.stringMatching(/^\d+$/)));
    expect(Number(outcome.stdout)).toBeLessThan(200_000);
  }),
);

test.concurrent.each([...COMMANDS, chromium, ...SANITIZED])(
  "each allocation can fail on $name",
  async (target) => {
    const outcome = await runFixture(withFlags(target, "+S", "1"), "failing_allocations", [
      FULL ? "1" : "50",
    ]);
    expect(outcome).toEqual(success(expect.stringMatching(/^25 jobs survived \d{3,} failures\n$/)));
  },
);

test.concurrent.each(COMMANDS)("a comparison that runs out of memory is right on $name", async (target) => {
  expect(await runFixture(withFlags(target, "+S", "1"), "deep_keys")).toEqual(
    success("set: counted though killed\nordered_set: counted though killed\n"),
  );
});

test.concurrent.each(["--max-memory=1M", "--max-memory=lots", "--max-memory", "--max-atoms=-1"])(
  "%s is refused",
  async (flag) => {
    const stderr = expect.stringContaining(`bad value for ${flag.split("=")[0]}`);
    expect(await run(native, [flag])).toEqual({ status: 2, stdout: "", stderr });
  },
);

describe("the limit on memory", () => {
  const SHOW = ["-noshell", "-eval", "io:write(element(2, clause:memory_budget())), halt()."];

  test.concurrent("is below the machine's by default, and below what ulimit allows", async () => {
    const usual = Number((await run(native, SHOW)).stdout);
    expect(usual).toBeGreaterThan(0);
    expect(usual).toBeLessThanOrEqual(0.75 * Math.min(totalmem(), process.constrainedMemory() || Infinity));
    const confined = ["sh", "-c", 'ulimit -v 2097152; exec "$@"', "sh", ...native.command, ...SHOW];
    expect(await runProcess(confined, { timeout: TIMEOUT })).toEqual(
      success(String(Math.min(usual, 768 << 20))),
    );
  });
});
