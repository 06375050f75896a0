// Access to the runtime's linear memory.

/** As wasm passes it: negative from 2 GB up. */
export type Address = number;

const encoder = new TextEncoder();

export function toBytes(data: string | Uint8Array): Uint8Array {
  return typeof data === "string" ? encoder.encode(data) : data;
}

/** Growing the memory detaches every view of it, so none may be kept across a call into wasm. */
export class Memory {
  readonly #memory: () => WebAssembly.Memory;

  /** The memory is an export, so it does not exist yet when the imports are made. */
  constructor(memory: () => WebAssembly.Memory) {
    this.#memory = memory;
  }

  bytes(address: Address, size: number): Uint8Array<ArrayBuffer> {
    return new Uint8Array(this.#memory().buffer, address >>> 0, size >>> 0);
  }

  /** The bytes before the next NUL. */
  string(address: Address): Uint8Array {
    const rest = new Uint8Array(this.#memory().buffer, address >>> 0);
    return rest.subarray(0, rest.indexOf(0));
  }

  int32s(address: Address, count: number): Int32Array {
    return new Int32Array(this.#memory().buffer, address >>> 0, count);
  }

  setInt32s(address: Address, values: readonly number[]): void {
    this.int32s(address, values.length).set(values);
  }

  setInt64s(address: Address, values: readonly number[]): void {
    new BigInt64Array(this.#memory().buffer, address >>> 0, values.length).set(values.map(BigInt));
  }
}
