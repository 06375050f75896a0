// The BEAM-to-wasm compiler covers all the code in OTP's core, and the engine accepts what it emits.
import { node } from "../tools/targets/index.js";
import { runFixture, success } from "./support/harness.js";

test.concurrent.each(["stdlib", "compiler", "kernel"])("every function of %s compiles", async (name) => {
  expect(await runFixture(node, "compile_application", [name])).toEqual(success(`${name} is compiled\n`));
});
