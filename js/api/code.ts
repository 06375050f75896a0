// Compiling, loading and evaluating, over library/clause_js_code.erl.
import type { Data } from "../instance/protocol.js";
import { atom, type Term, text, type Tuple, type Value } from "../terms/values.js";
import type { Connection, RequestOptions } from "./connection.js";
import { CompileError, type Diagnostic, toDiagnostics } from "./errors.js";
import type { CompileOptions, EvalOptions } from "./options.js";

export interface LoadResult {
  module: string;
  warnings: Diagnostic[];
}

export interface CompileResult extends LoadResult {
  beam: Uint8Array;
}

export const declaredModule = (code: Data | ArrayBuffer) =>
  typeof code === "string" ? /^[ \t\uFEFF]*-\s*module\s*\(\s*'?([\w.@-]+)/m.exec(code)?.[1] : undefined;

export const fileOf = (code: Data | ArrayBuffer, { file }: CompileOptions) =>
  file ?? `${declaredModule(code) ?? "main"}.erl`;

/** Without a part of the compiler, or a header, sound code is refused too. */
async function ask(
  connection: Connection,
  name: string,
  args: Value[],
  options: RequestOptions,
): Promise<Term> {
  const blameAssets = connection.watchAssets();
  const [tag, content] = (await connection.request("clause_js_code", name, args, options)) as Tuple;
  if (tag === atom("ok")) return content;
  throw blameAssets(new CompileError(toDiagnostics(content)));
}

export async function check(connection: Connection, source: string, options: CompileOptions) {
  try {
    return toDiagnostics(await ask(connection, "check", [fileOf(source, options), source], options));
  } catch (error) {
    if (error instanceof CompileError) return [...error.errors, ...error.warnings];
    throw error;
  }
}

export async function compile(
  connection: Connection,
  code: Data,
  options: CompileOptions,
  isProgram = false,
) {
  const args = [fileOf(code, options), code, isProgram];
  const [module, beam, warnings] = (await ask(connection, "compile", args, {
    ...options,
    strings: false,
  })) as Tuple;
  return { module: text(module), beam: beam as Uint8Array, warnings: toDiagnostics(warnings) };
}

export async function load(connection: Connection, code: Data | ArrayBuffer, options: CompileOptions) {
  const [module, warnings] = (await ask(connection, "load", [fileOf(code, options), code], options)) as Tuple;
  return { module: text(module), warnings: toDiagnostics(warnings) };
}

export function evaluate(
  connection: Connection,
  source: string,
  options: Pick<EvalOptions, "bindings"> & RequestOptions,
) {
  return ask(connection, "eval", [source, options.bindings ?? {}], options);
}
