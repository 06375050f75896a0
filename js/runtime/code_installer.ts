// Makes the modules that the BEAM-to-wasm compiler emits callable: see core/interpreter/tiering.hpp.

export class CodeInstaller {
  readonly #memory: WebAssembly.Memory;
  readonly #table: WebAssembly.Table;
  /** By slot. Slots that others have added to the table are holes. */
  readonly #isFree: boolean[] = [];

  constructor(memory: WebAssembly.Memory, table: WebAssembly.Table) {
    this.#memory = memory;
    this.#table = table;
  }

  /** Puts the module's exports "0" to "count - 1" in free table slots and gives the first. Throws if refused. */
  install(wasm: BufferSource, count: number): number {
    const table = this.#table;
    const slot = new Proxy({}, { get: (_, name): unknown => table.get(Number(name)) });
    const { exports } = new WebAssembly.Instance(new WebAssembly.Module(wasm), {
      env: { memory: this.#memory, table },
      slot,
    });
    const functions = Array.from({ length: count }, (_, index) => {
      const exported = exports[index];
      if (!exported) throw new WebAssembly.LinkError(`the module has no export "${index}"`);
      return exported;
    });
    const first = this.#findFree(count) ?? table.grow(count);
    functions.forEach((exported, index) => {
      table.set(first + index, exported);
      this.#isFree[first + index] = false;
    });
    return first;
  }

  /** The engine can then collect the module. */
  uninstall(first: number, count: number): void {
    for (let slot = first; slot < first + count; slot++) {
      this.#table.set(slot, null);
      this.#isFree[slot] = true;
    }
  }

  #findFree(count: number): number | undefined {
    for (let first = this.#isFree.indexOf(true); first >= 0;) {
      let end = first;
      while (end < first + count && this.#isFree[end]) end++;
      if (end === first + count) return first;
      first = this.#isFree.indexOf(true, end);
    }
    return undefined;
  }
}
