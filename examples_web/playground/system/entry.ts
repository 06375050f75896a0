// What Run does with a project.
import { isModule, type SourceFile } from "../work/project.js";

export type Entry =
  /** A script does not export its entry point, and so must be compiled by `run`. */
  { kind: "module" | "script"; file: SourceFile } | { kind: "tests" } | { kind: "none" };

const EXPORTS_MAIN = /^-export\(\[[^\]%]*\bmain\/1\b/m;
const MAIN = /^main\s*\(/m;
const TEST = /^\w+_test_?\s*\(\s*\)/m;
const START = /^start\s*\(\s*\)/m;

/** Of several programs, that in the file which is shown comes first. */
export function entryOf(files: SourceFile[], shown: string): Entry {
  const modules = files.filter(isModule);
  const defining = (pattern: RegExp) => {
    const found = modules.filter(({ text }) => pattern.test(text));
    return found.find(({ name }) => name === shown) ?? found[0];
  };
  if (!defining(MAIN) && defining(TEST)) return { kind: "tests" };
  const file = defining(MAIN) ?? defining(START);
  return file ? { kind: EXPORTS_MAIN.test(file.text) ? "module" : "script", file } : { kind: "none" };
}

/** The files as the compiler gets them: without a `main`, sections for EUnit count. No line moves. */
export function asCompiled(files: SourceFile[]): SourceFile[] {
  if (entryOf(files, "").kind !== "tests") return files;
  return files.map(({ name, text }) => ({
    name,
    text: text.replace(/^-ifdef\(TEST\)\./m, "-undef(TEST). -define(TEST, true). $&"),
  }));
}
