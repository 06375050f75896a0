// The imports of wasm_glue/web/bridge.cpp: messages between Erlang and the JavaScript that embeds it.
import type { Address, Memory } from "./memory.js";
import type { Outbox } from "./outbox.js";
import type { Platform } from "./platform.js";

export interface BridgeExports {
  clause_open_bridge(): void;
  clause_deliver_posted(): void;
}

/** Posting only queues, so it may be done at any time, even while Erlang code is calling JavaScript. */
export class Bridge {
  /** Addresses and payloads, by turns. */
  readonly #posted: Uint8Array[] = [];
  #taken = 0;

  get hasPosted(): boolean {
    return this.#posted.length > 0;
  }

  post(address: Uint8Array, payload: Uint8Array): void {
    this.#posted.push(address, payload);
  }

  imports(platform: Platform, memory: Memory, outbox: Outbox) {
    return {
      next_posted: (): number => {
        const next = this.#posted[this.#taken++];
        if (next) return outbox.offer(next);
        return (this.#posted.length = this.#taken = 0);
      },
      emit: (channel: number, bytes: Address, size: number) =>
        platform.receive?.(channel, memory.bytes(bytes, size)),
    };
  }
}
