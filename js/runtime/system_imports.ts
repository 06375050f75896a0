// The calls of wasm_glue/web/imports.hpp that concern clocks, the environment, terminals and signals.
import { fallible, HostError } from "./host_error.js";
import type { Address, Memory } from "./memory.js";
import type { Outbox } from "./outbox.js";
import type { Platform, TerminalMode } from "./platform.js";

/** In the order of CLAUSE_SIGNALS in core/host/host.hpp. */
// prettier-ignore
export const SIGNAL_NAMES = [
  "SIGHUP", "SIGQUIT", "SIGABRT", "SIGALRM", "SIGTERM", "SIGUSR1", "SIGUSR2", "SIGCHLD", "SIGSTOP", "SIGTSTP",
  "SIGCONT", "SIGWINCH", "SIGINT",
];

/** In the order of TerminalMode in core/host/host.hpp. */
const TERMINAL_MODES: readonly TerminalMode[] = ["lines", "keys", "all keys"];

function localZoneAt(posixSeconds: number): [secondsEast: number, isDaylightSaving: number] {
  const secondsEast = (date: Date) => Math.round(-60 * date.getTimezoneOffset());
  const date = new Date(posixSeconds * 1000);
  // JavaScript does not tell. Daylight saving puts clocks ahead of midwinter's, in either hemisphere.
  const standard = Math.min(...[0, 6].map((month) => secondsEast(new Date(date.getFullYear(), month, 1))));
  return [secondsEast(date), secondsEast(date) > standard ? 1 : 0];
}

export function clockImports(memory: Memory, cpuMilliseconds: () => number) {
  return {
    monotonic_milliseconds: () => performance.now(),
    system_milliseconds(): number {
      // The precise clock falls behind while the machine is suspended, and misses adjustments.
      const precise = performance.timeOrigin + performance.now();
      const coarse = Date.now();
      return Math.abs(precise - coarse) < 2 ? precise : coarse;
    },
    cpu_milliseconds: cpuMilliseconds,
    local_zone_at: (posixSeconds: number, zone: Address) => memory.setInt32s(zone, localZoneAt(posixSeconds)),
  };
}

export function systemImports(
  platform: Platform,
  memory: Memory,
  outbox: Outbox,
  reportSignal: (signal: number) => void,
) {
  return {
    describe_system(numbers: Address): number {
      const { name, version, processors, processId } = platform.describeSystem();
      memory.setInt32s(numbers, [...version, processors, processId]);
      return outbox.offer(name);
    },
    environment: () =>
      outbox.offerList(
        Object.entries(platform.environment).flatMap(([name, value]) =>
          value === undefined ? [] : `${name}=${value}`,
        ),
      ),
    is_terminal: (descriptor: number) => platform.terminals?.isTerminal(descriptor) ?? false,
    terminal_size: fallible((descriptor: number, size: Address) => {
      if (!platform.terminals?.isTerminal(descriptor)) throw new HostError("ENOTSUP");
      const { columns, rows } = platform.terminals.size(descriptor);
      memory.setInt32s(size, [columns, rows]);
    }),
    set_terminal_mode: fallible((mode: number) => {
      if (!platform.terminals) throw new HostError("ENOTSUP");
      platform.terminals.setMode(TERMINAL_MODES[mode] ?? "lines");
    }),
    set_signal_action(signal: number, action: number): void {
      // In the order of SignalAction: the default, ignore, report.
      const handler = [null, () => undefined, () => reportSignal(signal)][action];
      const name = SIGNAL_NAMES[signal];
      if (name) platform.signals?.setHandler(name, handler ?? null);
    },
  };
}
