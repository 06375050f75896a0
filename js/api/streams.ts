// The embedder's ends of standard input and output.
import type { Data } from "../instance/protocol.js";
import { toBytes } from "../runtime/memory.js";
import type { InputSource } from "./options.js";
import { Queue } from "./queue.js";

/** Standard input that is written to bit by bit: pass it as `stdin`. */
export class Input implements AsyncIterable<Data> {
  readonly #queue = new Queue<Data>();

  write(data: Data): void {
    this.#queue.put(data);
  }

  end(): void {
    this.#queue.end();
  }

  [Symbol.asyncIterator](): AsyncIterator<Data> {
    return this.#queue[Symbol.asyncIterator]();
  }
}

/** Reads a source, but only when Erlang code asks. */
export class InputReader {
  #source: InputSource;
  #chunks: AsyncIterator<Data> | undefined;

  constructor(source: InputSource = "") {
    this.#source = source;
  }

  /** Null is the end. It rejects if the source fails. */
  async read(): Promise<Uint8Array | null> {
    const source = this.#source;
    if (typeof source === "string" || ArrayBuffer.isView(source)) {
      this.#source = "";
      return source.length > 0 ? toBytes(source) : null;
    }
    const next = await (this.#chunks ??= source[Symbol.asyncIterator]()).next();
    return next.done ? null : toBytes(next.value);
  }

  close(): void {
    this.#chunks?.return?.().catch(() => undefined);
  }
}

export interface TextSink {
  write(text: string): void;
  flush(): void;
}

/** From a microtask, so that the callback never runs, or throws, while wasm is on the stack. */
export function callbackSink(receive: (text: string) => void): TextSink {
  return { write: (text) => queueMicrotask(() => receive(text)), flush: () => undefined };
}

const LONGEST_CONSOLE_LINE = 1 << 16;

/** The console ends a line with each call, so the start of a line has to wait for its end. */
export function consoleSink(method: "log" | "error"): TextSink {
  let started = "";
  const flush = () => {
    if (started) console[method](started);
    started = "";
  };
  return {
    write(text) {
      const end = text.lastIndexOf("\n");
      if (end >= 0) console[method](started + text.slice(0, end));
      started = (end >= 0 ? "" : started) + text.slice(end + 1);
      if (started.length > LONGEST_CONSOLE_LINE) flush();
    },
    flush,
  };
}
