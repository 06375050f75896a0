// One CodeMirror view over the files of a project. Each file keeps its own selection and undo history.
import {
  acceptCompletion,
  autocompletion,
  closeBrackets,
  closeBracketsKeymap,
} from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap, indentWithTab } from "@codemirror/commands";
import { bracketMatching, indentUnit, syntaxHighlighting } from "@codemirror/language";
import { lintGutter, lintKeymap, setDiagnostics } from "@codemirror/lint";
import { highlightSelectionMatches, searchKeymap } from "@codemirror/search";
import { EditorState, type Extension, type Text } from "@codemirror/state";
import {
  drawSelection,
  EditorView,
  highlightActiveLine,
  highlightActiveLineGutter,
  keymap,
  lineNumbers,
} from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";
import type { Diagnostic } from "clause-erlang";
import type { Location, SourceFile } from "../work/project.js";
import { completionSource, type Library } from "./completion.js";
import { erlang } from "./language.js";

export interface EditorEvents {
  /** A file's text has changed, or the set of files. */
  edited(): void;
  /** The cursor has moved, perhaps to another file. */
  moved(): void;
}

function offsetOf(text: Text, { line, column = 1 }: Location): number {
  const found = text.line(Math.min(Math.max(line, 1), text.lines));
  const before = Array.from(found.text).slice(0, column - 1);
  return found.from + before.join("").length;
}

export class Editor {
  readonly #view: EditorView;
  readonly #extensions: Extension;
  readonly #events: EditorEvents;
  #states = new Map<string, EditorState>();
  #current = "";
  #diagnostics: Diagnostic[] = [];

  constructor(parent: HTMLElement, library: Library, events: EditorEvents) {
    this.#events = events;
    this.#extensions = [
      lintGutter(),
      lineNumbers(),
      highlightActiveLine(),
      highlightActiveLineGutter(),
      highlightSelectionMatches(),
      drawSelection(),
      history(),
      bracketMatching(),
      closeBrackets(),
      indentUnit.of("    "),
      syntaxHighlighting(classHighlighter),
      autocompletion({ override: [completionSource(() => this.files, library)] }),
      keymap.of([
        { key: "Tab", run: acceptCompletion },
        indentWithTab,
        ...closeBracketsKeymap,
        ...defaultKeymap,
        ...searchKeymap,
        ...historyKeymap,
        ...lintKeymap,
      ]),
      EditorView.contentAttributes.of({ "aria-label": "Source code. Escape and then Tab leaves it." }),
      EditorView.updateListener.of(({ state, docChanged, selectionSet }) => {
        this.#states.set(this.#current, state);
        if (docChanged) events.edited();
        if (docChanged || selectionSet) events.moved();
      }),
    ];
    this.#view = new EditorView({ parent });
  }

  get files(): SourceFile[] {
    return [...this.#states].map(([name, state]) => ({ name, text: state.doc.toString() }));
  }

  get names(): string[] {
    return [...this.#states.keys()];
  }

  /** The name of the file that is shown. */
  get current(): string {
    return this.#current;
  }

  /** The name of the function in which the cursor is. */
  get currentFunction(): string | undefined {
    const { doc, selection } = this.#view.state;
    const upToCursor = doc.sliceString(0, doc.lineAt(selection.main.head).to);
    return upToCursor.match(/^[a-z][\w@]*(?=\()/gm)?.at(-1);
  }

  open(files: SourceFile[]): void {
    this.#states = new Map(files.map((file) => [file.name, this.#newState(file)]));
    this.#diagnostics = [];
    this.show(files[0]?.name ?? "");
  }

  show(name: string): void {
    const state = this.#states.get(name);
    if (!state) return;
    this.#current = name;
    this.#view.setState(state);
    this.#view.dispatch({ effects: EditorView.scrollIntoView(state.selection.main, { y: "center" }) });
    this.mark(this.#diagnostics);
    this.#events.moved();
  }

  add(file: SourceFile): void {
    this.#states.set(file.name, this.#newState(file));
    this.show(file.name);
    this.#events.edited();
  }

  /** Renames the current file, and its module with it. */
  rename(name: string): void {
    const [before, after] = [this.#current, name].map((file) => `-module(${file.replace(/\.erl$/, "")}).`);
    const renamed = this.#newState({
      name,
      text: this.#view.state.doc.toString().replace(before ?? "", after ?? ""),
    });
    this.#states = new Map(
      [...this.#states].map((entry) => (entry[0] === this.#current ? [name, renamed] : entry)),
    );
    this.show(name);
    this.#events.edited();
  }

  /** Removes the current file, which must not be the only one. */
  remove(): void {
    this.#states.delete(this.#current);
    this.show(this.names[0] ?? "");
    this.#events.edited();
  }

  reveal(location: Location): void {
    this.show(location.file);
    const anchor = offsetOf(this.#view.state.doc, location);
    this.#view.dispatch({
      selection: { anchor },
      effects: EditorView.scrollIntoView(anchor, { y: "center" }),
    });
    this.focus();
  }

  focus(): void {
    this.#view.focus();
  }

  /** Underlines the token at which each diagnostic points. */
  mark(diagnostics: Diagnostic[]): void {
    this.#diagnostics = diagnostics;
    const { state } = this.#view;
    const marks = diagnostics
      .filter(({ file }) => file === this.#current)
      .map((diagnostic) => {
        const from = offsetOf(state.doc, diagnostic);
        const token = /^(\??[\w@]+|"[^"]*"|\S)/u.exec(state.sliceDoc(from, state.doc.lineAt(from).to));
        const { severity, message } = diagnostic;
        return { from, to: from + (token?.[0].length ?? 0), severity, message };
      });
    this.#view.dispatch(setDiagnostics(state, marks));
  }

  #newState({ name, text }: SourceFile): EditorState {
    const isErlang = /\.([eh]rl|app|src|config)$/.test(name);
    return EditorState.create({ doc: text, extensions: [this.#extensions, isErlang ? erlang : []] });
  }
}
