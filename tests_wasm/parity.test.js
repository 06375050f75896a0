// Every program prints what it prints on OTP, on every target and in every tier.
import { native, node, wasi } from "../tools/targets/index.js";
import { FULL, run, SANITIZED, success, TIERS, withFlags } from "./support/harness.js";
import { PROGRAMS } from "./support/programs.js";

const [interpreted, , compiled] = TIERS.map((tier) => withFlags(node, `--tier=${tier}`));
const stressed = (target) => withFlags(target, "--gc-stress");

// Compiling a program's source takes longer than running it, so most rows get OTP's .beam file.
const QUICK = {
  source: [native, node],
  beam: [wasi, interpreted, compiled, stressed(native)],
};
const LONG = {
  source: [wasi, interpreted, compiled, ...SANITIZED],
  beam: [node, wasi, interpreted, compiled, ...SANITIZED].map(stressed),
};

const rows = (FULL ? [QUICK, LONG] : [QUICK]).flatMap((matrix) =>
  Object.entries(matrix).flatMap(([form, targets]) => targets.map((target) => [target.name, form, target])),
);

describe.each(rows)("%s, from %s:", (_, form, target) => {
  test.concurrent.each(PROGRAMS)("$name", async (program) => {
    const outcome = await run(target, [program[form]], { input: program.input });
    expect(outcome).toEqual(success(program.output));
  });
});
