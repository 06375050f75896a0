// Damaged files and wrong flags give errors that name the cause: see docs/input.md.
import { readFileSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { Clause } from "../dist/js/node/index.js";
import { commandTarget, native, underNodeWasi } from "../tools/targets/index.js";
import { inProject } from "../tools/targets/paths.js";
import { failureOf, withInstance } from "./support/embedding.js";
import { COMMANDS, inDirectory, readBeam, run, success, TIMEOUT } from "./support/harness.js";
import { withSite } from "./support/site.js";

function withByte(bytes, offset, change) {
  const copy = Buffer.from(bytes);
  copy[offset] = change(copy[offset]);
  return copy;
}

const flipped = (bytes, offset) => withByte(bytes, offset, (byte) => byte ^ 0x10);

function expectRefusal({ status, stdout, stderr }, cause) {
  expect({ stdout, stderr }).toEqual({ stdout: "", stderr: expect.stringMatching(cause) });
  expect(status).toBeGreaterThan(0);
}

const BEAM = readBeam("script");
const CODE = BEAM.indexOf("Code") + 8;
const TOO_NEW = withByte(BEAM, CODE + 11, () => 250);
const BAD_BEAMS = [
  ["cut short", BEAM.subarray(0, 200), /cut short/],
  ["too new", TOO_NEW, /compiled for a release later than OTP 29/],
  ["corrupt", withByte(BEAM, CODE + 20, () => 230), /Code chunk has an instruction .* near byte 1/],
  ["changed but well formed", flipped(BEAM, BEAM.indexOf("getenv")), /does not match its checksum/],
  ["compressed and cut short", gzipSync(BEAM).subarray(0, 200), /compressed data is damaged/],
];

/** The bytes that `clause build` makes of the fixture. */
function built(target) {
  return inDirectory({ "script.beam": BEAM }, async (cwd) => {
    const args = ["build", "script.beam", "--target", target, "-o", "out"];
    expect(await native.run(args, { cwd, timeout: TIMEOUT })).toEqual(success(""));
    return readFileSync(join(cwd, "out"));
  });
}

describe.each(COMMANDS)("on $name", (target) => {
  test.concurrent.each(BAD_BEAMS)("a .beam file that is %s", async (_, beam, cause) => {
    expectRefusal(await run(target, ["script.beam"], { files: { "script.beam": beam } }), cause);
  });

  test.concurrent("a bad module on the code path, run by name", async () => {
    const outcome = await run(target, ["-pa", "ebin", "script"], { files: { "ebin/script.beam": TOO_NEW } });
    expect(outcome).toMatchObject({
      status: 127,
      stderr: expect.stringMatching(/script.beam: .*later than OTP 29/),
    });
  });

  test.concurrent("an escript whose archive is cut short", async () => {
    const files = { tool: "#!/usr/bin/env escript\nPK\x03\x04 and no more" };
    expectRefusal(await run(target, ["tool"], { files }), /cannot load tool: the archive is cut short/);
  });

  test.concurrent.each([
    ["script.erl", 65, /script.erl: the source is larger than the limit of 64 MB/],
    ["script.beam", 5000, /script.beam is larger than the limit of 256 MB/],
  ])("a %s of %i MB", (name, megabytes, cause) =>
    inDirectory({ [name]: "" }, async (cwd) => {
      truncateSync(join(cwd, name), megabytes * 2 ** 20);
      expectRefusal(await target.run([name], { cwd, timeout: TIMEOUT }), cause);
    }),
  );

  test.concurrent("a bad external term", async () => {
    const code =
      "try binary_to_term(<<131, 108, 9:32>>) catch C:R:S -> io:put_chars(erl_error:format_exception(C, R, S)) end";
    const outcome = await run(target, ["-noshell", "-eval", `${code}, halt().`]);
    expect(outcome).toEqual(success(expect.stringContaining("invalid external representation of a term")));
  });

  test.concurrent.each([
    [["+X", "script.beam"], /unknown flag \+X/],
    [["+hms", "lots"], /bad value for \+hms: lots/],
    [["-eval"], /-eval needs a value/],
  ])("the flags %j", async (flags, cause) => {
    expectRefusal(await run(target, flags), cause);
  });
});

test.concurrent("a bad module that a script calls", async () => {
  const files = { "caller.erl": "main(_) -> script:show().", "script.beam": TOO_NEW };
  const { status, stderr } = await run(native, ["caller.erl"], { files });
  expect({ status, stderr }).toEqual({
    status: 127,
    stderr: expect.stringMatching(/script.beam: .*later than OTP 29/),
  });
});

test.concurrent.each(BAD_BEAMS)("clause build refuses a .beam file that is %s", async (_, beam, cause) => {
  const files = { "p/ebin/p.app": "{application, p, []}.", "p/ebin/script.beam": beam };
  for (const program of ["p", "p/ebin/script.beam"]) {
    expectRefusal(await run(native, ["build", program, "--target", "web"], { files }), cause);
  }
});

test.concurrent.each([
  ["native", (file) => commandTarget("built", "native", [file])],
  ["wasi", (file) => underNodeWasi("built", file)],
])("a damaged program for %s", async (target, asTarget) => {
  const program = await built(target);
  const archive = program.lastIndexOf("CLP1", program.lastIndexOf("bin/program"), "latin1");
  const records = Array.from(
    { length: program.readUInt32LE(archive + 4) },
    (_, index) => archive + 8 + 20 * index,
  );
  const field = (record, index) => archive + program.readUInt32LE(record + 4 * index);
  const own = records.find(
    (record) => program.indexOf("lib/script/ebin/script.beam", field(record, 0)) === field(record, 0),
  );
  const cases = [
    [flipped(program, field(own, 0) + 5), /the library archive is damaged/],
    [
      flipped(program, field(own, 2) + 50),
      /the library archive is damaged at lib\/script\/ebin\/script.beam/,
    ],
  ];
  // The engine refuses a wasm module that is cut short.
  if (target === "native") cases.push([program.subarray(0, -1000), /the library archive is damaged/]);
  await inDirectory({}, async (cwd) => {
    for (const [bytes, cause] of cases) {
      writeFileSync(join(cwd, "program"), bytes, { mode: 0o755 });
      const { status, stderr } = await asTarget(join(cwd, "program")).run([], { cwd, timeout: TIMEOUT });
      expect(stderr).toMatch(cause);
      expect(status).toBeGreaterThan(0);
    }
  });
});

describe("through the JavaScript API", () => {
  test("bad modules, bundles and external terms leave the instance usable", async () => {
    const bundle = await built("web");
    const cases = [
      ...BAD_BEAMS,
      ["", Buffer.concat([BEAM], 2 ** 28 + 1), /larger than the limit of 256 MB/],
      ["", bundle.subarray(0, -100), /the archive is cut short/],
      ["", flipped(bundle, bundle.indexOf("script.beam") + 200), /the archive is damaged/],
    ];
    await withInstance({}, async (vm) => {
      for (const [, bytes, cause] of cases) {
        expect((await failureOf(vm.load(bytes))).message).toMatch(cause);
        expect((await failureOf(vm.run(bytes))).message).toMatch(cause);
      }
      const refusal = await failureOf(vm.call("erlang", "binary_to_term", [new Uint8Array([131, 108])]));
      expect(refusal.message).toMatch(/invalid external representation/);
      expect(await vm.load(BEAM)).toMatchObject({ module: "script" });
    });
  });

  test.each([
    [["--fast"], /unknown option --fast/],
    [["+X", "1"], /unknown flag \+X/],
  ])("the flags %j", async (flags, cause) => {
    expect((await failureOf(Clause.start({ flags, stderr() {} }))).message).toMatch(cause);
  });

  const BOOT = readFileSync(inProject("dist/web/boot.pack"));
  test.each([
    ["is cut short", BOOT.subarray(0, -100)],
    ["has a bad directory", flipped(BOOT, 2000)],
    ["has a bad block", flipped(BOOT, BOOT.length - 2000)],
  ])("a boot.pack that %s", (_, bytes) => {
    const intercept = (path, response) => path === "/boot.pack" && response.end(bytes);
    return withSite(inProject("dist/web"), { intercept }, async (assets) => {
      expect((await failureOf(Clause.start({ assets, stderr() {} }))).message).toMatch(/damaged/);
    });
  });
});
