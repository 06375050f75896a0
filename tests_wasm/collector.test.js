// When the collector runs. That it keeps terms intact is in collector_tests.erl.
import { COMMANDS, runFixture, success } from "./support/harness.js";

test.concurrent.each(COMMANDS)(
  "many holders of one large binary cause few major collections on $name",
  async (target) => {
    expect(await runFixture(target, "many_holders")).toEqual(success("201000 true\n"));
  },
);
