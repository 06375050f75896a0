// The disassembler is large, so this module is loaded only when wasm is first shown.
import loadWabt from "wabt";

export { wastLanguage } from "@codemirror/lang-wast";

const wabt = await loadWabt();

/** The text of the module's one function. What it imports are the runtime's functions, by their table slots. */
export function disassemble(bytes: Uint8Array): string {
  const module = wabt.readWasm(bytes, { readDebugNames: true, tail_call: true, simd: true });
  try {
    module.generateNames();
    module.applyNames();
    const text = module.toText({ foldExprs: true, inlineExport: false });
    const [definition = text] = /^ {2}\(func [^]*?(?=\n {2}\(|\)\s*$(?![^]))/m.exec(text) ?? [];
    // Blocks nest deeply, so a level gets one space. Every access has the same alignment.
    return definition
      .replace(/^ +/gm, (indent) => indent.slice(indent.length / 2 + 1))
      .replaceAll(" align=1", "");
  } finally {
    module.destroy();
  }
}
