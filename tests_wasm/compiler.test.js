// The compiler covers all the code in OTP's core, and both back ends accept what it emits.
import { native, node } from "../tools/targets/index.js";
import { runFixture, success } from "./support/harness.js";

describe.each(process.arch === "x64" ? [node, native] : [node])("on $name", (target) => {
  test.concurrent.each(["stdlib", "compiler", "kernel"])("every function of %s compiles", async (name) => {
    expect(await runFixture(target, "compile_application", [name])).toEqual(success(`${name} is compiled\n`));
  });
});

test.concurrent("a function is compiled as it was first decoded, whatever builtins came since", async () => {
  expect(await runFixture(node, "late_builtins")).toEqual(success("[{{[97],no_sum},match}]\n"));
});
