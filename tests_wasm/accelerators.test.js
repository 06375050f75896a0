// A failure here after a change of OTP means that builtins/accelerators/tables.cpp is out of date.
import { COMMANDS, runFixture, withFlags } from "./support/harness.js";

const reductionsOn = async (target) => JSON.parse((await runFixture(target, "accelerated")).stdout);

describe.each(COMMANDS)("$name", (target) => {
  test("accelerators bind to OTP's modules, unless they are turned off", async () => {
    const accelerated = await reductionsOn(target);
    const plain = await reductionsOn(withFlags(target, "--no-accelerators"));
    const modules = Object.keys(plain).filter((name) => accelerated[name] * 2 < plain[name]);
    expect(modules).toHaveLength(14);
    expect(modules).toEqual(Object.keys(plain));
  });
});
