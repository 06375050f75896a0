// Standard output and standard error.
import { codeOf } from "../runtime/host_error.js";
import type { OutputStream } from "../runtime/platform.js";
import { fs } from "./builtins.js";

/**
 * Writes straight to the descriptor, as a native program would. Only when that is non-blocking and full
 * does the rest go through Node's stream, which can wait for room.
 */
export class DescriptorOutput implements OutputStream {
  readonly #descriptor: number;
  readonly #openStream: () => NodeJS.WritableStream;
  #stream: NodeJS.WritableStream | undefined;
  #backlog: Promise<void> | undefined;

  constructor(descriptor: number, openStream: () => NodeJS.WritableStream) {
    this.#descriptor = descriptor;
    this.#openStream = openStream;
  }

  get hasBacklog(): boolean {
    return this.#backlog !== undefined;
  }

  write(bytes: Uint8Array): void {
    const rest = this.hasBacklog ? bytes : this.#writeWhatFits(bytes);
    if (rest.length > 0) this.#enqueue(rest.slice());
  }

  async flush(): Promise<void> {
    await this.#backlog;
  }

  #writeWhatFits(bytes: Uint8Array): Uint8Array {
    try {
      while (bytes.length > 0) bytes = bytes.subarray(fs.writeSync(this.#descriptor, bytes));
    } catch (error) {
      if (codeOf(error) !== "EAGAIN") throw error;
    }
    return bytes;
  }

  #enqueue(bytes: Uint8Array): void {
    // If the stream fails, so does the next direct write, which tells the Erlang code.
    const stream = (this.#stream ??= this.#openStream().on("error", () => undefined));
    const backlog = new Promise<void>((resolve) => stream.write(bytes, () => resolve())).then(() => {
      if (this.#backlog === backlog) this.#backlog = undefined;
    });
    this.#backlog = backlog;
  }
}
