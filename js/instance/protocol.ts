// What passes between the API and an instance. All of it can be cloned, since the instance may be in a Worker.
import type { AssetName } from "../runtime/assets.js";

export type Data = string | Uint8Array;

/** Under Node: a directory of the machine. */
export interface DirectoryMount {
  directory: string;
  readOnly?: boolean;
}

/** In a browser: files that are kept in IndexedDB. */
export interface PersistentMount {
  /** Names the store among those of the page's origin. */
  store: string;
  /** Gives the files as they are at the start, even while another instance writes to them. */
  readOnly?: boolean;
  /** Waits for another instance to let go of the store, rather than fail. */
  wait?: boolean;
  /** In bytes. By default it is `memoryLimit`. */
  quota?: number;
}

export type Mount = DirectoryMount | PersistentMount;

/** How much of one of the runtime's files has arrived, in bytes. */
export interface Progress {
  asset: AssetName;
  loaded: number;
  /** Undefined while it is unknown. The last report has it, equal to `loaded`. */
  total: number | undefined;
}

export interface Settings {
  /** Absolute. */
  assetUrls: Readonly<Record<AssetName, string>>;
  /** Follow the API's own on the command line. */
  flags: readonly string[];
  files: Readonly<Record<string, Data>>;
  environment: Readonly<Record<string, string | undefined>>;
  mounts: Readonly<Record<string, Mount>>;
  programs: boolean;
  memoryLimit: number;
  /** With a terminal, the instance runs the shell. */
  terminal: { cols: number; rows: number; showsErrors: boolean } | undefined;
}

export interface Commands {
  /** The instance takes over both buffers. See library/clause_js.erl. */
  post(address: Uint8Array, payload: Uint8Array): void;
  /** Answers `wantsInput`. Null is the end. */
  input(chunk: Uint8Array | null): void;
  type(keys: string): void;
  resize(cols: number, rows: number): void;
  /** `ended` follows. */
  stop(): void;
}

export interface Events {
  /** `bytes` is valid only during the call. */
  message(channel: number, bytes: Uint8Array): void;
  output(stream: "stdout" | "stderr" | "terminal", text: string): void;
  wantsInput(): void;
  progress(progress: Progress): void;
  /** A file that is fetched on first use could not be had. `message` is that of an AssetError. */
  missedAsset(message: string): void;
  /** One of these two is the last event. By then the instance holds nothing any more. */
  ended(status: number): void;
  failed(name: string, message: string): void;
}

/** Starts an instance, on this thread or another. No event comes before it has returned. */
export type Launcher = (settings: Settings, events: Events) => Commands;
