// The files of ets, dets and disk_log pass between Clause and OTP.
import { commandTarget } from "../tools/targets/index.js";
import { COMMANDS, inDirectory, success, TIMEOUT } from "./support/harness.js";
import { beamOf } from "./support/programs.js";

const otp = commandTarget("OTP", undefined, ["escript"]);

const pairs = COMMANDS.flatMap((target) => [
  { writer: target, reader: otp },
  { writer: otp, reader: target },
]);

test.concurrent.each(pairs)("$reader.name reads what $writer.name wrote", async ({ writer, reader }) => {
  await inDirectory({}, async (cwd) => {
    const options = { cwd, timeout: TIMEOUT };
    expect(await writer.run([beamOf("stored_tables"), "write"], options)).toEqual(success(""));
    expect(await reader.run([beamOf("stored_tables"), "read"], options)).toEqual(success("180 rows\n"));
  });
});
