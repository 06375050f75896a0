// Turns an asynchronous source of input into the core's "tell me when a read would not block".
import { HostError } from "./host_error.js";

export class StandardInput {
  readonly #open: () => AsyncIterable<Uint8Array>;
  #chunks: AsyncIterator<Uint8Array> | undefined;
  #unread: Uint8Array = new Uint8Array();
  #state: "open" | "ended" | "failed" = "open";
  #filling: Promise<void> | undefined;

  constructor(open: () => AsyncIterable<Uint8Array>) {
    this.#open = open;
  }

  /** Resolves when `read` would give data, the end or an error. */
  async whenReadable(): Promise<void> {
    await (this.#filling ??= this.#fill());
    this.#filling = undefined;
  }

  read(buffer: Uint8Array): number {
    if (this.#wouldBlock()) throw new HostError("EAGAIN");
    if (this.#state === "failed") throw new HostError("EIO");
    const taken = this.#unread.subarray(0, buffer.length);
    buffer.set(taken);
    this.#unread = this.#unread.subarray(taken.length);
    return taken.length;
  }

  #wouldBlock(): boolean {
    return this.#state === "open" && this.#unread.length === 0;
  }

  async #fill(): Promise<void> {
    try {
      this.#chunks ??= this.#open()[Symbol.asyncIterator]();
      while (this.#wouldBlock()) {
        const next = await this.#chunks.next();
        if (next.done) this.#state = "ended";
        else this.#unread = next.value;
      }
    } catch {
      this.#state = "failed";
    }
  }
}
