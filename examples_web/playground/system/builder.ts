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
  /** By file: the checksum that its module had when it was loaded. */
  readonly checksums = new Map<string, Promise<string>>();

  moduleOf(file: string): string {
    return this.modules.get(file) ?? file.replace(/\.erl$/, "");
  }

  /** All that compiling the file depends on. */
  inputsOf(file: SourceFile, files: SourceFile[]): string {
    const called = servesCompiler(file) ? [] : files.filter(servesCompiler);
    const headers = files.filter((other) => !isModule(other));
    return JSON.stringify([file.text, headers, called.map(({ name }) => this.loaded.get(name))]);
  }
}

export const isError = ({ severity }: Diagnostic) => severity === "error";

/** Includes are found as "./name". */
const withPlainNames = (diagnostics: Diagnostic[]) =>
  diagnostics.map((diagnostic) => ({ ...diagnostic, file: diagnostic.file.replace(/^\.?\//, "") }));

export const diagnosticsOf = ({ errors, warnings }: CompileError) => withPlainNames([...errors, ...warnings]);

/** Compiling other modules calls behaviours and parse transforms. */
const servesCompiler = ({ text }: SourceFile) => /^(-callback\b|parse_transform\()/m.test(text);

const isIncluded = ({ name }: SourceFile, files: SourceFile[]) =>
  files.some(({ text }) => text.includes(`${name}"`));

/** Empty if the module is not loaded. */
const checksumOf = (vm: Clause, module: string) =>
  vm.call<Uint8Array>("erlang", "get_module_info", [atom(module), atom("md5")]).then(String, () => "");

/** "check" runs nothing of the project; "reload" spares processes that run old code. */
type Mode = "check" | "reload" | "load";

export class Builder {
  readonly #system: System;
  readonly #contents = new WeakMap<Clause, Contents>();
  #last: Promise<unknown> = Promise.resolve();

  constructor(system: System) {
    this.#system = system;
  }

  /** Builds take turns. The caller compiles and loads the file `skipped`, unless the others have errors. */
  build(files: SourceFile[], mode: Mode, skipped?: string): Promise<Build> {
    const build = this.#last.then(() => this.#build(asCompiled(files), mode, skipped));
    this.#last = build.catch(() => undefined);
    return build;
  }

  moduleOf(vm: Clause, file: SourceFile): string {
    return this.#contentsOf(vm).moduleOf(file.name);
  }

  #contentsOf(vm: Clause): Contents {
    const contents = this.#contents.get(vm) ?? new Contents();
    this.#contents.set(vm, contents);
    return contents;
  }

  async #build(files: SourceFile[], mode: Mode, skipped?: string): Promise<Build> {
    const vm = await this.#system.instance();
    await this.#removeMissing(vm, files);
    await this.#write(
      vm,
      files.filter((file) => !isModule(file) || isIncluded(file, files)),
    );
    // The compiler is given a module's text, so it need not wait for a page that is busy drawing.
    const [build] = await Promise.all([this.#compile(vm, files, mode, skipped), this.#write(vm, files)]);
    return build;
  }

  async #compile(vm: Clause, files: SourceFile[], mode: Mode, skipped?: string): Promise<Build> {
    const contents = this.#contentsOf(vm);
    if (mode === "load") await this.#forgetReplaced(vm, files);
    const build: Build = { diagnostics: [], loaded: [], held: [] };
    const modules = files.filter((file) => isModule(file) && file.name !== skipped);
    for (const file of [
      ...modules.filter(servesCompiler),
      ...modules.filter((one) => !servesCompiler(one)),
    ]) {
      const inputs = contents.inputsOf(file, files);
      const isWanted = mode !== "check" && contents.loaded.get(file.name) !== inputs;
      const known = contents.analyses.get(file.name);
      let diagnostics = known?.inputs === inputs ? known.diagnostics : undefined;
      // A run has no use for a quick check before compiling.
      if (!(mode === "load" && isWanted))
        diagnostics ??= withPlainNames(await vm.check(file.text, { file: file.name }));
      if (isWanted && !diagnostics?.some(isError)) {
        const module = contents.moduleOf(file.name);
        if (mode === "reload" && !(await vm.call<boolean>("code", "soft_purge", [atom(module)]))) {
          build.held.push(module);
        } else {
          const found = await this.#load(vm, file, inputs);
          if (!found.some(isError)) build.loaded.push(contents.moduleOf(file.name));
          if (!diagnostics || found.some(isError)) diagnostics = found;
        }
      }
      contents.analyses.set(file.name, { inputs, diagnostics: diagnostics ?? [] });
      build.diagnostics.push(...(diagnostics ?? []));
    }
    const left = files.find(({ name }) => name === skipped);
    if (left && !build.diagnostics.some(isError))
      contents.loaded.set(left.name, contents.inputsOf(left, files));
    return build;
  }

  /** A program, or the shell, may have loaded another version of a module, or deleted it. */
  async #forgetReplaced(vm: Clause, files: SourceFile[]): Promise<void> {
    const contents = this.#contentsOf(vm);
    for (const file of files) {
      if (contents.loaded.get(file.name) !== contents.inputsOf(file, files)) continue;
      const now = await checksumOf(vm, contents.moduleOf(file.name));
      if (now !== (await contents.checksums.get(file.name))) contents.loaded.delete(file.name);
    }
  }

  async #load(vm: Clause, file: SourceFile, inputs: string): Promise<Diagnostic[]> {
    const { loaded, modules, checksums } = this.#contentsOf(vm);
    try {
      const { module, warnings } = await vm.load(file.text, { file: file.name });
      loaded.set(file.name, inputs);
      modules.set(file.name, module);
      checksums.set(file.name, checksumOf(vm, module));
      return withPlainNames(warnings);
    } catch (error) {
      if (error instanceof CompileError) return diagnosticsOf(error);
      throw error;
    }
  }

  /** A file that is gone takes its module with it. */
  async #removeMissing(vm: Clause, files: SourceFile[]): Promise<void> {
    const contents = this.#contentsOf(vm);
    const { written, analyses, loaded, modules } = contents;
    for (const name of written.keys()) {
      if (files.some((file) => file.name === name)) continue;
      const module = atom(contents.moduleOf(name));
      if (loaded.has(name) && !(await vm.call<boolean>("code", "is_sticky", [module]))) {
        await vm.call("code", "purge", [module]);
        await vm.call("code", "delete", [module]);
      }
      // The program may have removed it.
      await vm.fs.remove(name).catch(() => undefined);
      for (const known of [written, analyses, loaded, modules]) known.delete(name);
    }
  }

  async #write(vm: Clause, files: SourceFile[]): Promise<void> {
    const { written } = this.#contentsOf(vm);
    for (const { name, text } of files) {
      if (written.get(name) !== text) await vm.fs.writeFile(name, text);
      written.set(name, text);
    }
  }
}
