// Every program prints what it prints on OTP, on every target and in every tier.
import { native, node, wasi } from "../tools/targets/index.js";
import { FULL, run, SANITIZED, success, withFlags } from "./support/harness.js";
import { PROGRAMS } from "./support/programs.js";

const inTier = (tier) => (target) => withFlags(target, `--tier=${tier}`);
const [interpreted, compiled] = [inTier("interpreter"), inTier("compiled")];
const stressed = (target) => withFlags(target, "--gc-stress");

// Compiling a program's source takes longer than running it, so most rows get OTP's .beam file.
const QUICK = {
  source: [native, node],
  beam: [stressed(native), compiled(native), wasi, interpreted(node), compiled(node)],
};
const LONG = {
  source: [wasi, interpreted(native), compiled(node), ...SANITIZED],
  beam: [compiled(native), node, wasi, interpreted(node), compiled(node), ...SANITIZED].map(stressed),
};

const cases = (FULL ? [QUICK, LONG] : [QUICK])
  .flatMap(Object.entries)
  .flatMap(([form, targets]) => targets.map((target) => ({ form, target })))
  .flatMap((row) => PROGRAMS.map((program) => ({ ...row, program })));

test.concurrent.each(cases)("$target.name, from $form: $program.name", async ({ target, form, program }) => {
  const outcome = await run(target, [program[form]], { input: program.input });
  expect(outcome).toEqual(success(program.output));
});
