// Files pass between Clause and OTP: those of ets, dets and disk_log, and compressed ones.
import { commandTarget } from "../tools/targets/index.js";
import { COMMANDS, inDirectory, success, TIMEOUT } from "./support/harness.js";
import { beamOf } from "./support/programs.js";

const otp = commandTarget("OTP", undefined, ["escript"]);

const pairs = COMMANDS.flatMap((target) => [
  { writer: target, reader: otp },
  { writer: otp, reader: target },
]);

describe.each([
  ["stored_tables", "180 rows\n"],
  ["compressed_files", "9 files\n"],
])("%s", (fixture, summary) => {
  test.concurrent.each(pairs)("$reader.name reads what $writer.name wrote", async ({ writer, reader }) => {
    await inDirectory({}, async (cwd) => {
      const options = { cwd, timeout: TIMEOUT };
      expect(await writer.run([beamOf(fixture), "write"], options)).toEqual(success(""));
      expect(await reader.run([beamOf(fixture), "read"], options)).toEqual(success(summary));
    });
  });
});
