import type { Settings } from "../instance/protocol.js";
import type { StartOptions } from "./options.js";

/** Those options that the instance itself acts on. */
export function toSettings(options: StartOptions): Settings {
  const { terminal } = options;
  return {
    flags: [...(options.flags ?? [])],
    files: { ...options.files },
    environment: { ...options.environment },
    terminal: terminal && { cols: terminal.cols, rows: terminal.rows, showsErrors: !options.stderr },
  };
}
