// A function's BEAM code, and the wasm that Clause makes of it. The view follows the cursor.
import type { Language } from "@codemirror/language";
import { classHighlighter, highlightCode } from "@lezer/highlight";
import { atom, CompileError } from "clause-erlang";
import { byId, counted, element, messageOf } from "../dom.js";
import { erlangLanguage } from "../editor/language.js";
import { asCompiled } from "../system/entry.js";
import { isModule } from "../work/project.js";
import type { Workbench } from "../workbench.js";

interface Listing {
  name: string;
  arity: number;
  code: string;
}

function showCode(target: HTMLElement, code: string, language: Language): void {
  const parts = document.createDocumentFragment();
  highlightCode(
    code,
    language.parser.parse(code),
    classHighlighter,
    (text, className) => parts.append(className ? element("span", { className }, text) : text),
    () => parts.append("\n"),
  );
  target.replaceChildren(parts);
}

const showRemark = (target: HTMLElement, remark: string) =>
  target.replaceChildren(element("span", { className: "note" }, remark));

export class Code {
  readonly #panel = byId("code-panel", HTMLElement);
  readonly #choice = byId("code-function", HTMLSelectElement);
  readonly #beam = byId("code-beam", HTMLElement);
  readonly #wasm = byId("code-wasm", HTMLElement);
  readonly #size = byId("code-size", HTMLElement);
  readonly #workbench: Workbench;
  #module = "";
  #listings: Listing[] = [];
  #followed = "";
  /** Counts the requests, so that only the latest is shown. */
  #turn = 0;

  constructor(workbench: Workbench) {
    this.#workbench = workbench;
    this.#choice.onchange = () => void this.#attempt((isLatest) => this.#showChosen(isLatest));
  }

  /** Call when the cursor has moved. */
  follow(): void {
    if (!this.#panel.hidden && this.#place() !== this.#followed) this.refresh();
  }

  /** Call when the view appears, and after a build. */
  refresh(): void {
    if (this.#panel.hidden) return;
    const hasMoved = this.#place() !== this.#followed;
    this.#followed = this.#place();
    void this.#attempt(async (isLatest) => {
      const { editor, system } = this.#workbench;
      const file = asCompiled(editor.files).find(({ name }) => name === editor.current);
      if (!file || !isModule(file)) throw new Error("This file is not a module.");
      const { module, beam } = await (await system.instance()).compile(file.text, { file: file.name });
      const listings = await system.ask<Listing[]>("playground_code", "listings", [beam]);
      if (!isLatest()) return;
      [this.#module, this.#listings] = [module, listings];
      const chosen = this.#choice.value;
      this.#choice.replaceChildren(...listings.map(({ name, arity }) => new Option(`${name}/${arity}`)));
      const kept = [...this.#choice.options].findIndex(({ value }) => value === chosen);
      const atCursor = listings.findIndex(({ name }) => name === editor.currentFunction);
      this.#choice.selectedIndex = Math.max(0, (hasMoved && atCursor >= 0) || kept < 0 ? atCursor : kept);
      await this.#showChosen(isLatest);
    });
  }

  #place(): string {
    const { current, currentFunction = "" } = this.#workbench.editor;
    return `${current} ${currentFunction}`;
  }

  async #attempt(show: (isLatest: () => boolean) => Promise<void>): Promise<void> {
    const turn = ++this.#turn;
    const isLatest = () => turn === this.#turn;
    try {
      await show(isLatest);
    } catch (error) {
      if (!isLatest()) return;
      showRemark(
        this.#beam,
        error instanceof CompileError ? "This module does not compile." : messageOf(error),
      );
      this.#wasm.replaceChildren();
      this.#size.textContent = "";
    }
  }

  async #showChosen(isLatest: () => boolean): Promise<void> {
    const listing = this.#listings[this.#choice.selectedIndex];
    if (!listing) throw new Error("This module has no functions that are used.");
    showCode(this.#beam, listing.code, erlangLanguage);
    this.#size.textContent = "";
    if (this.#workbench.mayLoad) await this.#showWasm(listing, isLatest);
    else showRemark(this.#wasm, "Press Run first: wasm is made of loaded code.");
  }

  async #showWasm(listing: Listing, isLatest: () => boolean): Promise<void> {
    await this.#workbench.goLive();
    const vm = await this.#workbench.system.instance();
    const args = [atom(this.#module), atom(listing.name), listing.arity];
    const [bytes, { disassemble, wastLanguage }] = await Promise.all([
      vm.call<Uint8Array>("clause", "function_wasm", args).catch(() => undefined),
      import("./wasm_text.js"),
    ]);
    if (!isLatest()) return;
    if (bytes) showCode(this.#wasm, disassemble(bytes), wastLanguage);
    else showRemark(this.#wasm, "This function is not loaded, or is left to the interpreter.");
    this.#size.textContent = bytes ? counted(bytes.length, "byte") : "";
  }
}
