import { type Term, text, type Tuple, type Value } from "../terms/values.js";

/** The base of the errors of this package. */
export class ClauseError extends Error {
  override name = "ClauseError";
}

export type ExceptionClass = "error" | "exit" | "throw";

export interface StackFrame {
  module: string;
  function: string;
  arity: number;
  /** Only the innermost frame may have them. */
  args?: Term[];
  file?: string;
  line?: number;
}

/** An Erlang exception. A registered function may throw one to raise it in its caller. */
export class ErlangError extends ClauseError {
  override name = "ErlangError";
  readonly class: ExceptionClass;
  readonly reason: Term;
  /** The innermost call is first. */
  readonly stacktrace: StackFrame[];

  constructor(
    reason: Value,
    details: { class?: ExceptionClass; stacktrace?: StackFrame[]; message?: string } = {},
  ) {
    super(details.message ?? `exception ${details.class ?? "error"}`);
    this.class = details.class ?? "error";
    this.reason = reason as Term;
    this.stacktrace = details.stacktrace ?? [];
  }
}

export interface Diagnostic {
  severity: "error" | "warning";
  file: string;
  /** From 1. It is 0 for what concerns the whole file. */
  line: number;
  /** From 1, in code points. */
  column?: number;
  message: string;
}

function formatDiagnostic({ file, line, column, message }: Diagnostic): string {
  return `${[file, line, column].filter(Boolean).join(":")}: ${message}`;
}

/** Code could not be compiled or loaded. */
export class CompileError extends ClauseError {
  override name = "CompileError";
  readonly errors: Diagnostic[];
  readonly warnings: Diagnostic[];

  constructor(diagnostics: Diagnostic[]) {
    const errors = diagnostics.filter(({ severity }) => severity === "error");
    super(errors.map(formatDiagnostic).join("\n"));
    this.errors = errors;
    this.warnings = diagnostics.filter(({ severity }) => severity === "warning");
  }
}

/** A call took longer than its time limit, and was stopped. */
export class TimeoutError extends ClauseError {
  override name = "TimeoutError";
}

/** The instance has ended: it was disposed of, or Erlang code halted it. */
export class ExitError extends ClauseError {
  override name = "ExitError";

  constructor(
    /** Undefined after `dispose`. */
    readonly exitCode?: number,
    /** What Erlang printed, if it halted before it had started. */
    complaint = "",
  ) {
    const halt = `Erlang has halted with status ${exitCode}${complaint && `: ${complaint.trim()}`}`;
    super(exitCode === undefined ? "The instance was disposed of" : halt);
  }
}

export class FileError extends ClauseError {
  override name = "FileError";

  constructor(
    /** As in "ENOENT". */
    readonly code: string,
    readonly path: string,
  ) {
    super(`${code}: ${path}`);
  }
}

/** A persistent mount could not be opened or saved. */
export class StorageError extends ClauseError {
  override name = "StorageError";
}

/** A file of the runtime could not be loaded, or the engine cannot run it. */
export class AssetError extends ClauseError {
  override name = "AssetError";
}

/** An instance's failure loses its class on the way from a Worker. */
export function reviveFailure(name: string, message: string): Error {
  const classes = new Map<string, new (message: string) => Error>(
    Object.entries({ AssetError, StorageError, TypeError }),
  );
  return new (classes.get(name) ?? ClauseError)(message);
}

function toStackFrame(frame: Tuple): StackFrame {
  const [module, name, args, file, line] = frame;
  return {
    module: text(module),
    function: text(name),
    ...(Array.isArray(args) ? { arity: args.length, args } : { arity: args as number }),
    ...(Array.isArray(file) && { file: text(file) }),
    ...(typeof line === "number" && { line }),
  };
}

/** From the result of clause_js:describe_exception/3. */
export function toErlangError(description: Term): ErlangError {
  const [kind, reason, frames, message] = description as Tuple;
  return new ErlangError(reason, {
    class: text(kind) as ExceptionClass,
    stacktrace: (frames as Tuple[]).map(toStackFrame),
    message: text(message),
  });
}

/** From a list of clause_js_code:diagnostic(). */
export function toDiagnostics(list: Term): Diagnostic[] {
  return (list as Tuple[]).map(([severity, file, line, column, message]) => ({
    severity: text(severity) as Diagnostic["severity"],
    file: text(file),
    line: line as number,
    ...(typeof column === "number" && { column }),
    message: text(message),
  }));
}
