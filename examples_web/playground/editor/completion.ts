// Completion. The project's own names are read from its text, which need not compile; OTP's come from the system.
import type { Completion, CompletionContext, CompletionSource } from "@codemirror/autocomplete";
import { syntaxTree } from "@codemirror/language";
import { isModule, type SourceFile } from "../work/project.js";
import { KEYWORDS } from "./language.js";

export type Signature = [name: string, arity: number];

export interface Library {
  modules(): Promise<string[]>;
  /** For `erlang` with `isImported`, those that need no module. */
  exportsOf(module: string, isImported: boolean): Promise<Signature[]>;
}

const WORD = /^[\w@]*$/;

const namesIn = (text: string, pattern: RegExp) => [...new Set(text.match(pattern))];

const plain = (names: string[], type: string, boost = 0) => names.map((label) => ({ label, type, boost }));

/** One entry for each name, with all its arities. */
function functions(signatures: Signature[]): Completion[] {
  const arities = new Map<string, number[]>();
  for (const [name, arity] of signatures) arities.set(name, [...(arities.get(name) ?? []), arity]);
  return [...arities].map(([label, all]) => ({ label, type: "function", detail: `/${all.join(",")}` }));
}

function exportsIn(text: string): Signature[] {
  const lists = namesIn(text, /^-export\(\[[^\]]*/gm).join();
  return [...lists.matchAll(/(\w+)\/(\d+)/g)].map(([, name = "", arity]) => [name, Number(arity)]);
}

export function completionSource(files: () => SourceFile[], library: Library): CompletionSource {
  const ownModules = () =>
    new Map(
      files().flatMap((file) => (isModule(file) ? [[file.name.slice(0, -4), file.text] as const] : [])),
    );

  async function inModule(module: string): Promise<Completion[]> {
    const own = ownModules().get(module);
    return functions(own === undefined ? await library.exportsOf(module, false) : exportsIn(own));
  }

  async function unqualified(text: string): Promise<Completion[]> {
    const [modules, imported] = await Promise.all([library.modules(), library.exportsOf("erlang", true)]);
    return [
      ...plain(namesIn(text, /^[a-z][\w@]*(?=\()/gm), "function", 2),
      ...plain([...ownModules().keys()], "namespace", 2),
      ...plain(KEYWORDS, "keyword", 1),
      ...functions(imported),
      ...plain(modules, "namespace"),
    ];
  }

  return async ({ state, pos, explicit }: CompletionContext) => {
    if (/comment|string/.test(syntaxTree(state).resolveInner(pos, -1).name)) return null;
    const line = state.doc.lineAt(pos);
    const [, module, word = ""] =
      /(?:([a-z][\w@]*):)?([\w@]*)$/.exec(line.text.slice(0, pos - line.from)) ?? [];
    if (!explicit && module === undefined && !/^[a-zA-Z]./.test(word)) return null;
    const from = pos - word.length;
    const others = state.sliceDoc(0, from) + state.sliceDoc(pos);
    const options = /^[A-Z_]/.test(word)
      ? plain(namesIn(others, /\b[A-Z][\w@]*/g), "variable")
      : await (module === undefined ? unqualified(others) : inModule(module)).catch(() => []);
    return { from, options, validFor: WORD };
  };
}
