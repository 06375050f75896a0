// Running a program, over library/clause_js_program.erl.
import type { Data } from "../instance/protocol.js";
import { textOutput } from "../runtime/text_output.js";
import { atom, charlist, type Tuple, tuple, type Value } from "../terms/values.js";
import { type Connection, NEW } from "./connection.js";
import { type Diagnostic, ErlangError, ExitError, toErlangError } from "./errors.js";
import { withinLimits } from "./limits.js";
import type { RunOptions } from "./options.js";
import type { ProgramLoader } from "./program_loader.js";
import { callbackSink, InputReader, type TextSink } from "./streams.js";

/** A module that is loaded, and so its main/1, main/0 or start/0; or any function of it. */
export interface EntryPoint {
  module: string;
  function?: string;
  /** For `function`. */
  args?: readonly Value[];
}

export interface RunResult {
  /** 0 if the entry point returned, 127 if it raised, or what the program gave to halt/1. */
  exitCode: number;
  /** What the entry point raised. */
  error?: ErlangError;
  warnings: Diagnostic[];
}

export interface Outputs {
  stdout: TextSink;
  stderr: TextSink;
}

type Ending = Omit<RunResult, "warnings">;

const FAILURE_STATUS = 127;
const [OUTPUT, READ] = [atom("output"), atom("read")];

function entryTerm(entry: EntryPoint, args: readonly string[] = []): Value {
  return entry.function === undefined
    ? tuple(atom("main"), atom(entry.module), args.map(charlist))
    : tuple(atom("apply"), atom(entry.module), atom(entry.function), entry.args ?? []);
}

/** Resolves when no process of the program is left, which with `keepAlive` is after `onEnd`. */
async function execute(
  connection: Connection,
  outputs: Outputs,
  entry: EntryPoint,
  options: RunOptions,
  onEnd: (ending: Ending) => void,
): Promise<void> {
  const input = new InputReader(options.stdin);
  const sink = options.stdout ? callbackSink(options.stdout) : outputs.stdout;
  const output = textOutput((text) => sink.write(text));
  const end = (exitCode: number, error?: ErlangError) => {
    void output.flush();
    outputs.stdout.flush();
    if (error) outputs.stderr.write(`${error.message}\n`);
    onEnd({ exitCode, ...(error && { error }) });
  };
  const onEvent = ([kind, first, second]: Tuple) => {
    if (kind === OUTPUT) {
      output.write(first as Uint8Array);
      return;
    }
    if (kind === READ)
      return void input
        .read()
        .catch(() => atom("eio"))
        .then((chunk) => connection.answer(first, chunk));
    end(first as number, second === undefined ? undefined : toErlangError(second));
  };
  const hasConsole = options.stdin !== undefined || options.stdout !== undefined;
  const args = [entryTerm(entry, options.args), hasConsole, options.keepAlive ?? false];
  try {
    await connection.request("clause_js_program", "run", args, {
      ...options,
      onEvent,
      process: NEW,
      strings: false,
    });
  } catch (error) {
    // The program's leader has been killed, or the program has called init:stop.
    if (error instanceof ErlangError) end(FAILURE_STATUS, error);
    else if (error instanceof ExitError && error.exitCode !== undefined) end(error.exitCode);
    else throw error;
  } finally {
    input.close();
  }
}

export function run(
  connection: Connection,
  outputs: Outputs,
  loader: ProgramLoader,
  program: Data | ArrayBuffer | EntryPoint,
  options: RunOptions,
) {
  let finish!: () => void;
  const finished = new Promise<void>((resolve) => (finish = resolve));
  return new Promise<RunResult>((resolve, reject) => {
    const { timeLimit = connection.defaults.timeLimit } = options;
    withinLimits({ signal: options.signal, timeLimit }, async (signal) => {
      const limited = { ...options, signal, timeLimit: Infinity };
      const { warnings, ...entry } =
        typeof program === "string" || "byteLength" in program
          ? await loader.load(program, limited, finished)
          : { ...program, warnings: [] };
      await execute(connection, outputs, entry, limited, (ending) => resolve({ ...ending, warnings }));
    }).catch(reject);
  }).finally(finish);
}
