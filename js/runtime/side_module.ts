// Links a side module, which tools/link_side_module.js has made, into a running instance of clause.wasm.
import { type Address, Memory } from "./memory.js";

/** The runtime also exports every symbol that a side module imports. */
export interface MainExports extends WebAssembly.Exports {
  memory: WebAssembly.Memory;
  __indirect_function_table: WebAssembly.Table;
  clause_allocate: (size: number, alignment: number) => Address;
}

/** What is called, in this order, to put a side module to work. */
const STARTERS = ["__wasm_apply_data_relocs", "__wasm_call_ctors", "clause_start"];

/** The first subsection of dylink.0 is its type and size, and then these, as unsigned LEB128. */
function needsOf(module: WebAssembly.Module) {
  const [section] = WebAssembly.Module.customSections(module, "dylink.0");
  if (!section) throw new WebAssembly.LinkError("it is not a side module");
  const bytes = new Uint8Array(section).values();
  const next = (): number => {
    const byte = bytes.next().value ?? 0;
    return byte < 0x80 ? byte : byte - 0x80 + 0x80 * next();
  };
  const [, , dataBytes = 0, alignmentBits = 0, slots = 0] = Array.from({ length: 5 }, next);
  return { dataBytes, alignment: 2 ** alignmentBits, slots };
}

const constant = (value: number) => new WebAssembly.Global({ value: "i32" }, value);
const variable = (value: number) => new WebAssembly.Global({ value: "i32", mutable: true }, value);

/** The addresses of the runtime's variables and functions, by name. That of a function is a new table slot. */
function addressesIn(main: MainExports): WebAssembly.ModuleImports {
  const get = (_: unknown, name: string) => {
    const exported = main[name];
    if (exported instanceof WebAssembly.Global) return variable(exported.value as number);
    return exported && variable(main.__indirect_function_table.grow(1, exported));
  };
  return new Proxy<WebAssembly.ModuleImports>({}, { get });
}

/** Gives the function that registers the module's builtins. */
export async function linkSideModule(module: WebAssembly.Module, main: MainExports): Promise<() => void> {
  const table = main.__indirect_function_table;
  const memory = new Memory(() => main.memory);
  const { dataBytes, alignment, slots } = needsOf(module);
  const data = main.clause_allocate(dataBytes, alignment);
  if (data === 0) throw new RangeError("there is no memory for it");
  const { exports } = await WebAssembly.instantiate(module, {
    env: { ...main, __memory_base: constant(data), __table_base: constant(table.grow(slots)) },
    "GOT.mem": addressesIn(main),
    "GOT.func": addressesIn(main),
    clause: {
      fill_random: (address: Address, size: number) =>
        void crypto.getRandomValues(memory.bytes(address, size)),
    },
  });
  return () => {
    for (const name of STARTERS) (exports[name] as (() => void) | undefined)?.();
  };
}
