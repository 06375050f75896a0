// All that the runtime may know of the world. Erlang code reaches nothing that is not granted here.
import type { AssetName } from "./assets.js";
import type { FileSystem } from "./file_system.js";
import type { Programs } from "./programs.js";

export interface OutputStream {
  /** Takes all of `bytes`, which is valid only during the call. */
  write(bytes: Uint8Array): void;
  /** While it is true, a process that prints waits for `flush`. */
  readonly hasBacklog?: boolean;
  /** Resolves when everything written has been delivered. */
  flush(): Promise<void>;
}

/**
 * With "lines" the terminal echoes, lets a line be edited, and shows "\n" as "\r\n". With "keys" it does
 * none of that, but ^C is still the signal SIGINT. With "all keys" that too is input.
 */
export type TerminalMode = "lines" | "keys" | "all keys";

/** A change of size is the signal SIGWINCH. EmulatedTerminal makes all of this from a screen and keys. */
export interface Terminals {
  isTerminal(descriptor: number): boolean;
  size(descriptor: number): { columns: number; rows: number };
  /** Concerns the terminal of standard input, which starts with "lines". */
  setMode(mode: TerminalMode): void;
}

export interface Signals {
  /** `name` is as in "SIGTERM". A null handler restores the default action. */
  setHandler(name: string, handler: (() => void) | null): void;
}

export interface SystemDescription {
  /** As in os:type() = {unix, Name}. */
  name: string;
  version: readonly [major: number, minor: number, patch: number];
  processors: number;
  processId: number;
}

export interface Platform {
  readonly files: FileSystem;
  readonly environment: Readonly<Record<string, string | undefined>>;
  readonly stdout: OutputStream;
  readonly stderr: OutputStream;
  readonly terminals?: Terminals;
  readonly signals?: Signals;
  readonly programs?: Programs;
  /** How long Erlang code may keep the event loop waiting. */
  readonly sliceMilliseconds: number;

  /** Called at most once, when Erlang code first wants input. */
  openStdin(): AsyncIterable<Uint8Array>;
  describeSystem(): SystemDescription;
  /** Without it, the time spent running Erlang code stands in. */
  cpuMilliseconds?(): number;
  /** Runs `task` as soon as timers, input and rendering have had their turn. */
  defer(task: () => void): void;
  /** An embedder's: gets what library/clause_js.erl emits. `bytes` is valid only during the call. */
  receive?(channel: number, bytes: Uint8Array): void;
  /** Is told, before Erlang code is, that a file which is fetched on first use could not be had. */
  missAsset?(name: AssetName, reason: unknown): void;
}
