// Node with everything granted: what `erl` has.
import type { Platform, Signals, SystemDescription } from "../runtime/platform.js";
import { os } from "./builtins.js";
import { realFiles } from "./files.js";
import { standardOutputs } from "./output.js";
import { realPrograms } from "./programs.js";
import { processTerminals } from "./terminal.js";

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
  return {
    files: realFiles,
    environment: process.env,
    ...standardOutputs(),
    terminals: processTerminals(),
    signals: processSignals(),
    programs: realPrograms,
    // Only input and signals wait for the event loop here.
    sliceMilliseconds: 20,
    openStdin: () => process.stdin,
    describeSystem,
    cpuMilliseconds() {
      const { user, system } = process.cpuUsage();
      return (user + system) / 1000;
    },
    defer: (task) => void setImmediate(task),
  };
}
