import type { Settings } from "../instance/protocol.js";
import type { StartOptions } from "./options.js";

const LEAST_MEMORY = 32 << 20;

/** Those options that the instance itself acts on. */
export function toSettings(options: StartOptions): Settings {
  const { terminal, memoryLimit = Infinity } = options;
  if (!(memoryLimit >= LEAST_MEMORY))
    throw new RangeError(`memoryLimit must be at least ${LEAST_MEMORY} bytes`);
  return {
    flags: [...(options.flags ?? [])],
    files: { ...options.files },
    environment: { ...options.environment },
    mounts: { ...options.mounts },
    programs: options.programs === true,
    memoryLimit,
    terminal: terminal && { cols: terminal.cols, rows: terminal.rows, showsErrors: !options.stderr },
  };
}
