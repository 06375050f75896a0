// Keeps the system's files and modules in step with the editor's, and does no work twice.
import { atom, type Clause, CompileError, type Diagnostic } from "clause-erlang";
import { isModule, type SourceFile } from "../work/project.js";
import { asCompiled } from "./entry.js";
import type { System } from "./system.js";

export interface Build {
  diagnostics: Diagnostic[];
  /** The modules that were loaded anew. */
  loaded: string[];
  /** Those that were not, as that would have killed a process in their last version but one. */
  held: string[];
}

/** What is known of one version of a file. */
interface Analysis {
  inputs: string;
  diagnostics: Diagnostic[];
}

/** What one instance has been given. */
class Contents {
  readonly written = new Map<string, string>();
  readonly analyses = new Map<string, Analysis>();
  /** By file: the inputs of the version that is loaded, and the name of its module. */
  readonly loaded = new Map<string, string>();
  readonly modules = new Map<string, string>();
}

export const isError = ({ severity }: Diagnostic) => severity === "error";

/** Includes are found as "./name". */
const withPlainNames = (diagnostics: Diagnostic[]) =>
  diagnostics.map((diagnostic) => ({ ...diagnostic, file: diagnostic.file.replace(/^\.?\//, "") }));

export const diagnosticsOf = ({ errors, warnings }: CompileError) => withPlainNames([...errors, ...warnings]);

/** Behaviours and parse transforms go first, as compiling the others calls them. */
function inOrderOfNeed(modules: SourceFile[]): SourceFile[] {
  const isNeeded = ({ text }: SourceFile) => Number(/^(-callback\b|parse_transform\()/m.test(text));
  return modules.toSorted((one, other) => isNeeded(other) - isNeeded(one));
}

export class Builder {
  readonly #system: System;
  readonly #contents = new WeakMap<Clause, Contents>();
  #last: Promise<unknown> = Promise.resolve();

  constructor(system: System) {
    this.#system = system;
  }

  /**
   * Builds take turns. "check" runs nothing of the project; "reload" spares processes that run old code.
   * The file named `skipped` is left for the caller to compile and load.
   */
  build(files: SourceFile[], mode: "check" | "reload" | "load", skipped?: string): Promise<Build> {
    const build = this.#last.then(() => this.#build(asCompiled(files), mode, skipped));
    this.#last = build.catch(() => undefined);
    return build;
  }

  modulesIn(vm: Clause): string[] {
    return [...this.#contentsOf(vm).modules.values()];
  }

  #contentsOf(vm: Clause): Contents {
    const contents = this.#contents.get(vm) ?? new Contents();
    this.#contents.set(vm, contents);
    return contents;
  }

  async #build(files: SourceFile[], mode: "check" | "reload" | "load", skipped?: string): Promise<Build> {
    const vm = await this.#system.instance();
    const { analyses, loaded, modules } = this.#contentsOf(vm);
    await this.#write(vm, files);
    const build: Build = { diagnostics: [], loaded: [], held: [] };
    for (const file of inOrderOfNeed(files.filter(isModule))) {
      const inputs = inputsOf(file, files);
      if (file.name === skipped) {
        loaded.set(file.name, inputs);
        continue;
      }
      let analysis = analyses.get(file.name);
      if (analysis?.inputs !== inputs) {
        const diagnostics = withPlainNames(await vm.check(file.text, { file: file.name }));
        analyses.set(file.name, (analysis = { inputs, diagnostics }));
      }
      if (mode !== "check" && loaded.get(file.name) !== inputs && !analysis.diagnostics.some(isError)) {
        const known = modules.get(file.name) ?? file.name.slice(0, -".erl".length);
        if (mode === "load" || (await vm.call<boolean>("code", "soft_purge", [atom(known)]))) {
          const module = await load(vm, file, analysis);
          if (module !== undefined) {
            loaded.set(file.name, inputs);
            modules.set(file.name, module);
            build.loaded.push(module);
          }
        } else build.held.push(known);
      }
      build.diagnostics.push(...analysis.diagnostics);
    }
    return build;
  }

  /** A file that is gone takes its module with it. */
  async #write(vm: Clause, files: SourceFile[]): Promise<void> {
    const { written, analyses, loaded, modules } = this.#contentsOf(vm);
    for (const name of written.keys()) {
      if (files.some((file) => file.name === name)) continue;
      const module = atom(modules.get(name) ?? name.replace(/\.erl$/, ""));
      if (loaded.has(name) && !(await vm.call<boolean>("code", "is_sticky", [module]))) {
        await vm.call("code", "purge", [module]);
        await vm.call("code", "delete", [module]);
      }
      // The program may have removed it.
      await vm.fs.remove(name).catch(() => undefined);
      for (const known of [written, analyses, loaded, modules]) known.delete(name);
    }
    for (const { name, text } of files) {
      if (written.get(name) !== text) await vm.fs.writeFile(name, text);
      written.set(name, text);
    }
  }
}

function inputsOf(file: SourceFile, files: SourceFile[]): string {
  return JSON.stringify([file.text, files.filter((other) => !isModule(other))]);
}

async function load(vm: Clause, file: SourceFile, analysis: Analysis): Promise<string | undefined> {
  try {
    return (await vm.load(file.text, { file: file.name })).module;
  } catch (error) {
    if (!(error instanceof CompileError)) throw error;
    analysis.diagnostics = diagnosticsOf(error);
    return undefined;
  }
}
