// Standard output and standard error.
import { codeOf } from "../runtime/host_error.js";
import type { OutputStream } from "../runtime/platform.js";
import { fs } from "./builtins.js";

/** Any pipe has room for this much. In a socket, even the least write takes the room of a longer one. */
const SURE_ROOM = 4096;
const LEAST_ROOM_TAKEN = 64;

/**
 * Writes straight to the descriptor, as a native program would. Only when that is full does the rest go
 * through Node's stream, which can wait for room. Opening the stream is what makes a pipe non-blocking; as
 * that takes milliseconds, a program that prints little does without.
 */
class DescriptorOutput implements OutputStream {
  readonly #descriptor: 1 | 2;
  #room = SURE_ROOM;
  #stream: NodeJS.WritableStream | undefined;
  #backlog: Promise<void> | undefined;

  constructor(descriptor: 1 | 2) {
    this.#descriptor = descriptor;
  }

  get hasBacklog(): boolean {
    return this.#backlog !== undefined;
  }

  write(bytes: Uint8Array): void {
    this.#room -= Math.max(bytes.length, LEAST_ROOM_TAKEN);
    if (this.#room < 0) this.#openStream();
    const rest = this.hasBacklog ? bytes : this.#writeWhatFits(bytes);
    if (rest.length > 0) this.#enqueue(rest.slice());
  }

  async flush(): Promise<void> {
    await this.#backlog;
  }

  #openStream(): NodeJS.WritableStream {
    // If the stream fails, so does the next direct write, which tells the Erlang code.
    return (this.#stream ??= (this.#descriptor === 1 ? process.stdout : process.stderr).on(
      "error",
      () => undefined,
    ));
  }

  #writeWhatFits(bytes: Uint8Array): Uint8Array {
    let written = 0;
    try {
      while (written < bytes.length) written += fs.writeSync(this.#descriptor, bytes, written);
    } catch (error) {
      if (codeOf(error) !== "EAGAIN") throw error;
    }
    return bytes.subarray(written);
  }

  #enqueue(bytes: Uint8Array): void {
    const stream = this.#openStream();
    const backlog = new Promise<void>((resolve) => stream.write(bytes, () => resolve())).then(() => {
      if (this.#backlog === backlog) this.#backlog = undefined;
    });
    this.#backlog = backlog;
  }
}

/** Where both lead to one pipe they share a backlog, so that neither overtakes the other. */
export function standardOutputs(): { stdout: OutputStream; stderr: OutputStream } {
  const [first, second] = [fs.fstatSync(1), fs.fstatSync(2)];
  const areOnePipe =
    (first.isFIFO() || first.isSocket()) && first.dev === second.dev && first.ino === second.ino;
  const stdout = new DescriptorOutput(1);
  return { stdout, stderr: areOnePipe ? stdout : new DescriptorOutput(2) };
}
