// The little of WASI that the C library needs. It is used only to report errors that end the system.
import type { Address, Memory } from "./memory.js";
import type { OutputStream } from "./platform.js";

const SUCCESS = 0;
const NOT_SUPPORTED = 58;

/** Unwinds the module's stack, when the system ends in the middle of a step. */
export class ImmediateExit extends Error {
  readonly status: number;

  constructor(status: number) {
    super(`the runtime exited with status ${status}`);
    this.status = status;
  }
}

export function wasiImports(memory: Memory, stderr: OutputStream) {
  return {
    fd_write(_descriptor: number, vectors: Address, count: number, written: Address): number {
      let total = 0;
      for (let index = 0; index < count; index++) {
        const [address = 0, size = 0] = memory.int32s(vectors + 8 * index, 2);
        stderr.write(memory.bytes(address, size));
        total += size;
      }
      memory.setInt32s(written, [total]);
      return SUCCESS;
    },
    fd_close: () => NOT_SUPPORTED,
    fd_seek: () => NOT_SUPPORTED,
    proc_exit(status: number): never {
      throw new ImmediateExit(status);
    },
  };
}
