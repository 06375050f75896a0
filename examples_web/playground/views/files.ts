// The tabs of the files, the dialog that adds, renames and deletes them, and the list of their problems.
import type { Diagnostic } from "clause-erlang";
import { addTabKeys, byId, counted, element, selectTab } from "../dom.js";
import { isError } from "../system/builder.js";
import { isFileName, templateFor } from "../work/project.js";
import type { Workbench } from "../workbench.js";

const MOST_PROBLEMS = 100;

export class Files {
  readonly #list = byId("files", HTMLElement);
  readonly #workbench: Workbench;
  #tabs = new Map<string, HTMLButtonElement>();

  constructor(workbench: Workbench) {
    this.#workbench = workbench;
    addTabKeys(this.#list);
    byId("file-new", HTMLButtonElement).onclick = () => this.#ask(undefined);
    byId("file-change", HTMLButtonElement).onclick = () => this.#ask(workbench.editor.current);
  }

  update(): void {
    const { editor } = this.#workbench;
    if (editor.names.join("/") !== [...this.#tabs.keys()].join("/")) {
      const tabOf = (name: string) =>
        element(
          "button",
          { role: "tab", onclick: () => editor.show(name), ondblclick: () => this.#ask(name) },
          name,
        );
      this.#tabs = new Map(editor.names.map((name) => [name, tabOf(name)]));
      this.#list.replaceChildren(...this.#tabs.values());
    }
    for (const [name, tab] of this.#tabs) selectTab(tab, name === editor.current);
  }

  showProblems(diagnostics: Diagnostic[]): void {
    const errors = diagnostics.filter(isError);
    const warnings = diagnostics.filter((diagnostic) => !isError(diagnostic));
    const sorted = [...errors, ...warnings];
    for (const [name, tab] of this.#tabs)
      tab.dataset.severity = sorted.find(({ file }) => file === name)?.severity ?? "";

    const counts = [counted(errors.length, "error"), counted(warnings.length, "warning")];
    const summary = byId("problem-count", HTMLElement);
    summary.textContent = counts.filter((count) => !count.startsWith("0")).join(", ") || "No problems";
    summary.dataset.severity = sorted[0]?.severity ?? "";
    const items = sorted.slice(0, MOST_PROBLEMS).map((diagnostic) => {
      const { severity, file, line, message } = diagnostic;
      const onclick = () => this.#workbench.linker.reveal(diagnostic);
      const place = element("span", { className: "place" }, line > 0 ? `${file}:${line}` : file);
      return element("li", {}, element("button", { className: severity, onclick }, place, " ", message));
    });
    byId("problems", HTMLElement).replaceChildren(...items);
  }

  /** `existing` is the file to rename or delete, which is the current one. */
  #ask(existing: string | undefined): void {
    const { editor } = this.#workbench;
    const dialog = byId("file-dialog", HTMLDialogElement);
    const field = byId("file-name", HTMLInputElement);
    const remove = byId("file-delete", HTMLButtonElement);
    const chosen = () => field.value.trim().replace(/^[^.]+$/, "$&.erl");
    byId("file-heading", HTMLElement).textContent = existing === undefined ? "New file" : "Rename or delete";
    remove.hidden = existing === undefined || editor.names.length === 1;
    field.value = existing ?? "";
    field.setCustomValidity("");
    field.oninput = () => {
      const isTaken = chosen() !== existing && editor.names.includes(chosen());
      const fault = isFileName(chosen()) ? "" : "Use letters, digits, _, - and dots, and no .beam.";
      field.setCustomValidity(isTaken ? "There is a file of that name." : fault);
    };
    const finish = (change: () => void) => (event: Event) => {
      event.preventDefault();
      dialog.close();
      change();
      editor.focus();
    };
    remove.onclick = finish(() => editor.remove());
    byId("file-form", HTMLFormElement).onsubmit = finish(() => {
      if (existing === undefined) editor.add({ name: chosen(), text: templateFor(chosen()) });
      else if (existing !== chosen()) editor.rename(chosen());
    });
    dialog.showModal();
    field.select();
  }
}
