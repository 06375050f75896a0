// Makes the modules that the BEAM-to-wasm compiler emits callable: see core/interpreter/tiering.hpp.

/** Puts the module's exports "0" to "count - 1" in new table slots and gives the first. Throws if refused. */
export function installCode(
  wasm: BufferSource,
  count: number,
  memory: WebAssembly.Memory,
  table: WebAssembly.Table,
): number {
  const slot = new Proxy({}, { get: (_, name): unknown => table.get(Number(name)) });
  const { exports } = new WebAssembly.Instance(new WebAssembly.Module(wasm), {
    env: { memory, table },
    slot,
  });
  const functions = Array.from({ length: count }, (_, index) => {
    const exported = exports[index];
    if (!exported) throw new WebAssembly.LinkError(`the module has no export "${index}"`);
    return exported;
  });
  const first = table.grow(count);
  functions.forEach((exported, index) => {
    table.set(first + index, exported);
  });
  return first;
}
