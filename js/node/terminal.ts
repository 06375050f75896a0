// The terminal that the program was started in.
import { HostError } from "../runtime/host_error.js";
import type { TerminalMode, Terminals } from "../runtime/platform.js";
import { childProcess, tty } from "./builtins.js";

const KEYS = ["-icanon", "-echo", "-icrnl", "-opost", "min", "1", "time", "0"];
const SETTINGS = { keys: KEYS, "all keys": [...KEYS, "-isig", "-iexten"] };

/** Node's own raw mode will not do: it keeps translating line ends, and disables ^C and ^Z. */
function stty(settings: readonly string[]): string {
  const { status, stdout } = childProcess().spawnSync("/bin/stty", settings, {
    stdio: ["inherit", "pipe", "ignore"],
    encoding: "utf8",
  });
  if (status !== 0) throw new HostError("ENOTSUP");
  return stdout.trim();
}

export function processTerminals(): Terminals {
  /** The settings to go back to, while others are in force. */
  let original: string | undefined;
  return {
    isTerminal: (descriptor) => descriptor <= 2 && tty().isatty(descriptor),
    size(descriptor) {
      const { columns, rows } = descriptor === 2 ? process.stderr : process.stdout;
      return { columns, rows };
    },
    // Node itself puts the settings back when it exits.
    setMode(mode: TerminalMode) {
      if (mode !== "lines") {
        stty([(original ??= stty(["-g"])), ...SETTINGS[mode]]);
      } else if (original !== undefined) {
        stty([original]);
        original = undefined;
      }
    },
  };
}
