// Node with everything granted: what `erl` has.
import type { Platform, Signals, SystemDescription, Terminals } from "../runtime/platform.js";
import { os, tty } from "./builtins.js";
import { realFiles } from "./files.js";
import { DescriptorOutput } from "./output.js";

const terminals: Terminals = {
  isTerminal: (descriptor) => descriptor <= 2 && tty().isatty(descriptor),
  size(descriptor) {
    const { columns, rows } = descriptor === 2 ? process.stderr : process.stdout;
    return { columns, rows };
  },
};

function processSignals(): Signals {
  const handlers = new Map<string, () => void>();
  return {
    setHandler(name, handler) {
      if (name === "SIGSTOP") return; // No program can catch it.
      const previous = handlers.get(name);
      if (handler) handlers.set(name, handler);
      if (handler) process.on(name, handler);
      if (previous) process.off(name, previous);
    },
  };
}

function describeSystem(): SystemDescription {
  const [major = 0, minor = 0, patch = 0] = (os().release().match(/\d+/g) ?? []).map(Number);
  return {
    name: process.platform,
    version: [major, minor, patch],
    processors: os().availableParallelism(),
    processId: process.pid,
  };
}

export function nodePlatform(): Platform {
  const stdout = new DescriptorOutput(1, () => process.stdout);
  const stderr = new DescriptorOutput(2, () => process.stderr);
  return {
    files: realFiles,
    environment: process.env,
    stdout,
    stderr,
    terminals,
    signals: processSignals(),
    // Only input and signals wait for the event loop here.
    sliceMilliseconds: 20,
    openStdin: () => process.stdin,
    describeSystem,
    cpuMilliseconds() {
      const { user, system } = process.cpuUsage();
      return (user + system) / 1000;
    },
    defer(task) {
      // A slow reader holds the program up, as it would a native one, rather than fill the memory.
      if (stdout.hasBacklog || stderr.hasBacklog)
        void Promise.all([stdout.flush(), stderr.flush()]).then(task);
      else setImmediate(task);
    },
  };
}
