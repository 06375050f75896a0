// How an import gives the core bytes of a length that it cannot know beforehand. The import answers with
// the length; the core makes room, and collects the bytes with take_bytes. So JavaScript never allocates
// in the runtime's memory, and never calls into wasm while wasm is calling it.
import { type Address, type Memory, toBytes } from "./memory.js";

const NUL = new Uint8Array(1);

export class Outbox {
  #parts: Uint8Array[] = [];

  offer(data: string | Uint8Array): number {
    return this.#offerParts([toBytes(data)]);
  }

  /** Each item is followed by a NUL. */
  offerList(items: readonly (string | Uint8Array)[]): number {
    return this.#offerParts(items.flatMap((item) => [toBytes(item), NUL]));
  }

  deliver(memory: Memory, destination: Address): void {
    for (const part of this.#parts) {
      memory.bytes(destination, part.length).set(part);
      destination += part.length;
    }
    this.#parts = [];
  }

  #offerParts(parts: Uint8Array[]): number {
    this.#parts = parts;
    return parts.reduce((size, part) => size + part.length, 0);
  }
}
