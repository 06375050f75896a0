// The compiler covers all the code in OTP's core, and both back ends accept what it emits.
import { native, node } from "../tools/targets/index.js";
import { runFixture, success } from "./support/harness.js";

describe.each(process.arch === "x64" ? [node, native] : [node])("on $name", (target) => {
  test.concurrent.each(["stdlib", "compiler", "kernel"])("every function of %s compiles", async (name) => {
    expect(await runFixture(target, "compile_application", [name])).toEqual(success(`${name} is compiled\n`));
  });
});
