import type { Data, Mount, Progress } from "../instance/protocol.js";
import type { AssetName } from "../runtime/assets.js";
import type { Screen } from "../runtime/emulated_terminal.js";
import type { Term, Value } from "../terms/values.js";
import type { Driver } from "./drivers.js";
import type { NifLibrary } from "./nifs.js";

/** All the input at once, or its pieces as they come. */
export type InputSource = Data | AsyncIterable<Data>;

/** It gets terms, which it may declare as it expects them, and gives a value or a promise of one. */
// eslint-disable-next-line @typescript-eslint/no-explicit-any
export type HostFunction = (...args: any[]) => unknown;

export interface StartOptions {
  /** Receives output as text, in whatever pieces it is written. By default its lines go to the console. */
  stdout?: (text: string) => void;
  stderr?: (text: string) => void;
  /** Empty by default. */
  stdin?: InputSource;
  /** Runs the Erlang shell on it, in place of `stdin` and `stdout`. A `Terminal` of xterm.js will do. */
  terminal?: Screen;
  /** The contents of files, by path. They are copied into memory. The current directory is "/". */
  files?: Readonly<Record<string, Data>>;
  /** More file systems, by the directory at which each appears. */
  mounts?: Readonly<Record<string, Mount>>;
  environment?: Readonly<Record<string, string | undefined>>;
  /** Under Node: lets Erlang code start programs, which can do all that this process can. */
  programs?: boolean;
  /** What Erlang code can call with js:call/2. */
  functions?: Readonly<Record<string, HostFunction>>;
  /** What open_port can open, by name. */
  drivers?: Readonly<Record<string, Driver>>;
  /** What load_nif can load, by module. */
  nifs?: Readonly<Record<string, NifLibrary>>;
  /** In bytes: the most memory that the runtime may use. Processes that fill it are killed. */
  memoryLimit?: number;
  /** The default of {@link CallOptions.timeLimit}. */
  timeLimit?: number;
  /** The default of {@link CallOptions.strings}. It also holds for messages and registered functions. */
  strings?: boolean;
  /** Runs Erlang code on a thread of its own. Callbacks still run on this one. */
  worker?: boolean;
  /** As on the command line of `erl`. */
  flags?: readonly string[];
  /** The directory that has the files of dist/web, or the URL of each. By default they are beside the code. */
  assets?: string | URL | ((name: AssetName) => string | URL | undefined);
  /** In a browser: where dist/js/browser/worker.js is. */
  workerUrl?: string | URL;
  /** Also reports the files that are fetched on first use. */
  onProgress?: (progress: Progress) => void;
  /** Gives up starting. */
  signal?: AbortSignal;
}

export interface CallOptions {
  /** Kills the process of the call and all that it has spawned. The call rejects with the signal's reason. */
  signal?: AbortSignal;
  /** In milliseconds. After it the call is stopped in the same way, and rejects with a TimeoutError. */
  timeLimit?: number;
  /** Gives every binary that is UTF-8 as a string, rather than as a Uint8Array. */
  strings?: boolean;
}

export interface EvalOptions extends CallOptions {
  /** The values of variables, by name. */
  bindings?: Readonly<Record<string, Value>>;
}

export interface CompileOptions extends CallOptions {
  /** Its name in diagnostics and stack traces, from where includes are sought. By default MODULE.erl. */
  file?: string;
}

export interface RunOptions extends CompileOptions {
  /** For main/1. */
  args?: readonly string[];
  /** With either of these, the program has standard input and output of its own. */
  stdin?: InputSource;
  stdout?: (text: string) => void;
  /** Lets the program's processes go on after its entry point has returned, until it is aborted. */
  keepAlive?: boolean;
}

export interface ProcessOptions {
  /** Registers the process. */
  name?: string;
  /** Gets each message. Without it, messages wait for `receive`. */
  onMessage?: (message: Term) => void;
}
