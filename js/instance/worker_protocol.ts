// Commands and events as messages. Each side sends all that one task has made as one batch.
import type { Commands, Events, Settings } from "./protocol.js";

type Calls<Target> = {
  [Name in keyof Target]: Target[Name] extends (...args: infer Args) => void ? [Name, ...Args] : never;
}[keyof Target];

export interface WorkerCommands extends Commands {
  start(settings: Settings): void;
  /** Answers `checkpoint`. */
  caughtUp(): void;
}

export interface WorkerEvents extends Events {
  /** Asks for `caughtUp`, by which the Worker knows that it is not flooding the other thread. */
  checkpoint(): void;
  /** Answers `stop`, and so shows that the Worker is not stuck. */
  stopping(): void;
}

/** A Worker from outside, or its parent from inside. */
export interface Link {
  send(batch: unknown, transfer: ArrayBuffer[]): void;
  listen(receive: (batch: unknown) => void): void;
}

/** Copying a small buffer is quicker than handing it over. */
const LEAST_TRANSFERRED = 1 << 14;

/** Sends calls of `Remote`, and makes those that come on `local`. */
export class Peer<Remote> {
  readonly #link: Link;
  #batch: unknown[][] = [];
  #transfer: ArrayBuffer[] = [];

  constructor(link: Link, local: WorkerCommands | WorkerEvents) {
    this.#link = link;
    link.listen((batch) => {
      for (const [name, ...args] of batch as [string, ...unknown[]][])
        (Reflect.get(local, name) as (...args: unknown[]) => void)(...args);
    });
  }

  call(...call: Calls<Remote> & unknown[]): void {
    if (this.#batch.push(call) === 1) queueMicrotask(() => this.#flush());
  }

  /** Marks bytes whose buffer the caller has no more use for. */
  given(bytes: Uint8Array): Uint8Array {
    if (bytes.length >= LEAST_TRANSFERRED) this.#transfer.push(bytes.buffer as ArrayBuffer);
    return bytes;
  }

  #flush(): void {
    const [batch, transfer] = [this.#batch, this.#transfer];
    [this.#batch, this.#transfer] = [[], []];
    this.#link.send(batch, transfer);
  }
}
