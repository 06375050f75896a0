// Compiling, loading and evaluating, over library/clause_js_code.erl.
import type { Data } from "../instance/protocol.js";
import { atom, type Term, type Tuple } from "../terms/values.js";
import type { Connection, RequestOptions } from "./connection.js";
import { CompileError, type Diagnostic, nameOf, toDiagnostics } from "./errors.js";
import type { CompileOptions, EvalOptions } from "./options.js";

export interface LoadResult {
  module: string;
  warnings: Diagnostic[];
}

export interface CompileResult extends LoadResult {
  beam: Uint8Array;
}

function fileOf(code: Data, { file }: CompileOptions): string {
  const module = typeof code === "string" ? /^[ \t]*-module\(\s*'?([\w.@-]+)/m.exec(code)?.[1] : undefined;
  return file ?? `${module ?? "main"}.erl`;
}

function unlessRefused(outcome: Term): Term {
  const [tag, content] = outcome as Tuple;
  if (tag === atom("ok")) return content;
  throw new CompileError(toDiagnostics(content));
}

export async function check(connection: Connection, source: string, options: CompileOptions) {
  const args = [fileOf(source, options), source];
  return toDiagnostics(await connection.request("clause_js_code", "check", args, options));
}

export async function compile(connection: Connection, source: Data, options: CompileOptions) {
  const args = [fileOf(source, options), source, false];
  const outcome = await connection.request("clause_js_code", "compile", args, { ...options, strings: false });
  const [module, beam, warnings] = unlessRefused(outcome) as Tuple;
  return { module: nameOf(module), beam: beam as Uint8Array, warnings: toDiagnostics(warnings) };
}

export async function load(connection: Connection, code: Data, options: CompileOptions, isProgram = false) {
  const args = [fileOf(code, options), code, isProgram];
  const [module, warnings] = unlessRefused(
    await connection.request("clause_js_code", "load", args, options),
  ) as Tuple;
  return { module: nameOf(module), warnings: toDiagnostics(warnings) };
}

export async function evaluate(
  connection: Connection,
  source: string,
  options: Pick<EvalOptions, "bindings"> & RequestOptions,
) {
  const args = [source, options.bindings ?? {}];
  return unlessRefused(await connection.request("clause_js_code", "eval", args, options));
}
