// Every program prints what it prints on OTP, on every target and in every tier.
import { native, node, wasi } from "../tools/targets/index.js";
import { FULL, run, SANITIZED, success, TIERS, withFlags } from "./support/harness.js";
import { PROGRAMS } from "./support/programs.js";

const [interpreted, , compiled] = TIERS.map((tier) => withFlags(node, `--tier=${tier}`));
const stressed = (target) => withFlags(target, "--gc-stress");

// Compiling a program's source takes longer than running it, so most rows get OTP's .beam file.
const QUICK = {
  source: [native, node],
  beam: [stressed(native), wasi, interpreted, compiled],
};
const LONG = {
  source: [wasi, interpreted, compiled, ...SANITIZED],
  beam: [node, wasi, interpreted, compiled, ...SANITIZED].map(stressed),
};

const cases = (FULL ? [QUICK, LONG] : [QUICK])
  .flatMap(Object.entries)
  .flatMap(([form, targets]) => targets.map((target) => ({ form, target })))
  .flatMap((row) => PROGRAMS.map((program) => ({ ...row, program })));

test.concurrent.each(cases)("$target.name, from $form: $program.name", async ({ target, form, program }) => {
  const outcome = await run(target, [program[form]], { input: program.input });
  expect(outcome).toEqual(success(program.output));
});
