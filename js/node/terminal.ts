// The terminal that the program was started in.
import { HostError } from "../runtime/host_error.js";
import type { TerminalMode, Terminals } from "../runtime/platform.js";
import { childProcess, fs, tty } from "./builtins.js";

const KEYS = ["-icanon", "-echo", "-icrnl", "-opost", "min", "1", "time", "0"];
const SETTINGS = { keys: KEYS, "all keys": [...KEYS, "intr", "undef"] };

/** Node's own raw mode will not do: it keeps translating line ends, and disables ^C and ^Z. */
function stty(settings: readonly string[]): string {
  const { status, stdout } = childProcess().spawnSync("/bin/stty", settings, {
    stdio: ["inherit", "pipe", "ignore"],
    encoding: "utf8",
  });
  if (status !== 0) throw new HostError("ENOTSUP");
  return stdout.trim();
}

/** Node puts the terminal's settings back when it exits, but not when one of these ends it. */
const FATAL_SIGNALS = ["SIGHUP", "SIGINT", "SIGQUIT", "SIGABRT", "SIGALRM", "SIGTERM", "SIGUSR2"] as const;

export function processTerminals(): Terminals {
  /** The settings to go back to, while others are in force. */
  let original: string | undefined;

  function save(): string {
    const settings = stty(["-g"]);
    for (const signal of FATAL_SIGNALS) process.on(signal, dieUnlessHandled);
    return settings;
  }

  function restore(): void {
    const settings = original;
    if (settings === undefined) return;
    original = undefined;
    for (const signal of FATAL_SIGNALS) process.off(signal, dieUnlessHandled);
    stty([settings]);
  }

  function dieUnlessHandled(signal: NodeJS.Signals): void {
    if (process.listenerCount(signal) > 1) return;
    try {
      restore();
    } finally {
      process.kill(process.pid, signal);
    }
  }

  return {
    // Loading node:tty takes a tenth of the time that starting does.
    isTerminal: (descriptor) =>
      descriptor <= 2 && fs.fstatSync(descriptor).isCharacterDevice() && tty().isatty(descriptor),
    size(descriptor) {
      const { columns, rows } = descriptor === 2 ? process.stderr : process.stdout;
      return { columns, rows };
    },
    setMode(mode: TerminalMode) {
      if (mode === "lines") restore();
      else stty([(original ??= save()), ...SETTINGS[mode]]);
    },
  };
}
