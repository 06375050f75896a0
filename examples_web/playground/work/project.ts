// A project is what is stored and what is shared. Later releases must go on reading it: see docs/playground.md.

export interface SourceFile {
  name: string;
  text: string;
}

export interface Project {
  title: string;
  /** At least one, with different names. */
  files: SourceFile[];
}

export interface Location {
  file: string;
  /** From 1. */
  line: number;
  /** From 1, in code points. */
  column?: number | undefined;
}

/** A .beam file could be loaded as a parse transform, by merely checking a project. */
export const isFileName = (name: string) => /^\w[\w.@-]{0,99}$/.test(name) && !name.endsWith(".beam");

export const isModule = ({ name }: SourceFile) => name.endsWith(".erl");

export const fieldsOf = (value: unknown) => Object(value) as Partial<Record<string, unknown>>;

function toFile(value: unknown): SourceFile {
  const { name, text } = fieldsOf(value);
  if (typeof name !== "string" || typeof text !== "string" || !isFileName(name))
    throw new TypeError("It has a file that is not valid");
  return { name, text };
}

/** Checks data from outside, and leaves out the fields that it does not know. */
export function toProject(value: unknown): Project {
  const { title, files } = fieldsOf(value);
  if (typeof title !== "string" || !Array.isArray(files) || files.length === 0)
    throw new TypeError("It is not a project");
  const checked = files.map(toFile);
  if (new Set(checked.map(({ name }) => name)).size < checked.length)
    throw new TypeError("It has two files of one name");
  return { title, files: checked };
}

/** What a new file starts with. */
export const templateFor = (name: string) =>
  name.endsWith(".erl") ? `-module(${name.slice(0, -".erl".length)}).\n-export([]).\n\n` : "";

export function projectOfSnippet(text: string): Project {
  const module = /^\uFEFF?-module\(\s*([a-z]\w{0,90})\s*\)/m.exec(text)?.[1] ?? "main";
  return { title: module, files: [{ name: `${module}.erl`, text }] };
}
