// node make_warm_memory.js RUNTIME BOOT_PACK BOOT_FUNCTIONS OUTPUT: saves the memory of an instance that has done what
// wasm_glue/web/warm_start.hpp describes, from the top of the stack to the end of what is in use.
import { readFileSync, writeFileSync } from "node:fs";

const [runtime, bootPack, bootFunctions, output] = process.argv.slice(2);

let offered;
const offer = (path) => (offered = readFileSync(path)).length;
const known = {
  library: () => offer(bootPack),
  take_bytes: (address) => new Uint8Array(exports.memory.buffer).set(offered, address),
};

/** Whatever else it asked for would be frozen in the memory. */
const refusing = (name) => () => {
  throw new Error(`Warming up must not call the import ${name}`);
};
const imports = new Proxy({}, { get: (_, name) => known[name] ?? refusing(name) });
const { exports } = new WebAssembly.Instance(
  new WebAssembly.Module(readFileSync(runtime)),
  new Proxy({}, { get: () => imports }),
);
exports._initialize();
const end = exports.clause_warm_up(offer(bootFunctions));
writeFileSync(output, new Uint8Array(exports.memory.buffer).subarray(exports.__stack_pointer.value, end));
