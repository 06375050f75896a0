// What Clause encrypts or signs, OTP decrypts or verifies, and the other way round.
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { commandTarget, native } from "../tools/targets/index.js";
import { inProject } from "../tools/targets/paths.js";
import { COMMANDS, FULL, readBeam, runFixture, success } from "./support/harness.js";

const otp = commandTarget("OTP", undefined, ["escript"]);

async function post(sender, receiver) {
  const { stdout } = await runFixture(sender, "sealed_post", ["send"]);
  const files = { "sealed_post.beam": readBeam("sealed_post"), post: stdout };
  return runFixture(receiver, "sealed_post", ["open", "post"], { files });
}

describe.each(COMMANDS)("$name:", (target) => {
  test.concurrent("OTP opens what it sends", async () => {
    expect(await post(target, otp)).toEqual(success("12 opened\n"));
  });

  test.concurrent("opens what OTP sends", async () => {
    expect(await post(otp, target)).toEqual(success("12 opened\n"));
  });

  test.concurrent("random bytes differ from run to run", async () => {
    const draw = () => runFixture(target, "crypto_differences", ["draw"]);
    const [first, second] = await Promise.all([draw(), draw()]);
    expect(first.stdout).toMatch(/^[0-9A-F]{32}$/);
    expect(second.stdout).toMatch(/^[0-9A-F]{32}$/);
    expect(first.stdout).not.toBe(second.stdout);
  });

  test.concurrent("many random bytes do not repeat", async () => {
    expect(await runFixture(target, "crypto_differences", ["draw_many"])).toEqual(success("25000\n"));
  });

  test.concurrent("does not load in FIPS mode without a provider", async () => {
    const env = { OPENSSL_CONF: "/dev/null", OPENSSL_MODULES: "/nowhere" };
    expect(await runFixture(target, "crypto_differences", ["fips"], { env })).toEqual(
      success("{error,on_load_failure}\n"),
    );
  });

  test.concurrent("processes can share a cipher's state", async () => {
    expect(await runFixture(target, "crypto_differences", ["share"])).toEqual(success("true\n"));
  });

  test.concurrent("refuses what OTP does not survive, and keeps a given DH key", async () => {
    const lines = [
      "error: Signing",
      "badarg: Bad key size",
      "badarg: Not aead cipher",
      "notsup",
      "{<<32>>,<<5>>}",
    ];
    expect(await runFixture(target, "crypto_differences", ["misuse"])).toEqual(
      success(`${lines.join("\n")}\n`),
    );
  });
});

(FULL ? test : test.skip)("FIPS mode keeps to Debian's provider", async () => {
  execFileSync(inProject("tools/install/fips_provider.sh"));
  const folder = join(process.env.CLAUSE_CACHE, "fips");
  const env = { OPENSSL_CONF: join(folder, "openssl.cnf"), OPENSSL_MODULES: folder };
  expect(await runFixture(native, "crypto_differences", ["fips"], { env })).toEqual(success("not_enabled\n"));
});
