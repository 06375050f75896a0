// node link_side_module.js OUTPUT RUNTIME ARGUMENT...: links a side module for the archive RUNTIME, giving the
// arguments to the linker. OUTPUT.exports gets the flags that make the runtime export what the module imports.
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";

const [output, runtime, ...linkerArguments] = process.argv.slice(2);

/** What js/runtime/side_module.ts provides by itself. */
const FROM_THE_LOADER = /^(memory|__indirect_function_table|__(memory|table)_base|__stack_pointer)$/;

const run = (program, args) => execFileSync(program, args, { encoding: "utf8", maxBuffer: Infinity });
const namesIn = (text, pattern) => new Set(Array.from(text.matchAll(pattern), ([, name]) => name));

const map = run("wasm-ld", [
  ...["--experimental-pic", "--shared", "--unresolved-symbols=import-dynamic", "--export=__wasm_call_ctors"],
  ...["--strip-all", "--print-map", "-o", output, ...linkerArguments],
]);

// The module has a copy of its own of every inline variable. That is harmless for constants and atoms.
const doubled = [
  ...namesIn(map, /:\(\.(?:bss|data)\.(\w+)\)$/gm).intersection(
    namesIn(run("llvm-nm", ["--defined-only", "--quiet", runtime]), / W (\w+)$/gm),
  ),
].filter((name) => !name.includes("kInternedAtom"));
if (doubled.length > 0)
  throw new Error(`To be shared, these must be defined in a .cpp file: ${doubled.join(" ")}`);

const flags = WebAssembly.Module.imports(new WebAssembly.Module(readFileSync(output)))
  .filter(({ module, name }) => /^(env|GOT\.)/.test(module) && !FROM_THE_LOADER.test(name))
  .map(({ name }) => `-Wl,--export=${name}\n`);
writeFileSync(`${output}.exports`, flags.join(""));
