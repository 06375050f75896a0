// The calls of wasm_glue/web/web_programs.cpp.
import { fallible, HostError } from "./host_error.js";
import type { Address, Memory } from "./memory.js";
import type { ProgramInput, ProgramOutput, Programs } from "./programs.js";
import { StandardInput } from "./standard_input.js";

export interface ProgramExports {
  clause_grant_programs(): void;
  clause_report_program_ready(port: number, canWrite: boolean): void;
  clause_report_program_exit(port: number, status: number): void;
}

/** Calls into the module, later than any call from it. */
type Notify = (call: (exports: ProgramExports) => void) => void;

interface Stream {
  readonly isWritten: boolean;
  transfer(bytes: Uint8Array): number;
  whenReady(): Promise<void>;
  close(): void;
}

const NO_STREAM = -1;

function writtenStream(input: ProgramInput): Stream {
  return {
    isWritten: true,
    transfer: (bytes) => input.write(bytes),
    whenReady: () => input.whenWritable(),
    close: () => input.close(),
  };
}

function readStream(output: ProgramOutput): Stream {
  const reader = new StandardInput(() => output.chunks);
  return {
    isWritten: false,
    transfer: (buffer) => reader.read(buffer),
    whenReady: () => reader.whenReadable(),
    close: () => output.close(),
  };
}

/** A program is given strings, so other bytes cannot reach it. */
function decodeList(bytes: Uint8Array): string[] {
  try {
    return new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(bytes).split("\0").slice(0, -1);
  } catch {
    throw new HostError("EILSEQ");
  }
}

function splitVariable(entry: string): [name: string, value: string] {
  const split = entry.indexOf("=");
  return [entry.slice(0, split), entry.slice(split + 1)];
}

/** The open streams of one runtime's programs. */
export class ProgramStreams {
  readonly #streams = new Map<number, Stream>();
  #lastNumber = 0;
  #programs: Programs | undefined;

  closeAll(): void {
    for (const stream of this.#streams.values()) stream.close();
    this.#streams.clear();
    this.#programs?.release?.();
  }

  imports(programs: Programs | undefined, memory: Memory, notify: Notify) {
    this.#programs = programs;
    const transfer = fallible((stream: number, bytes: Address, size: number) =>
      this.#get(stream).transfer(memory.bytes(bytes, size)),
    );
    return {
      start_program: fallible(
        (
          port: number,
          texts: Address,
          size: number,
          argumentCount: number,
          usesStdio: number,
          mergesErrors: number,
          pipesInput: number,
          pipesOutput: number,
          numbers: Address,
        ) => {
          if (!programs) throw new HostError("ENOTSUP");
          const [path = "", directory = "", ...rest] = decodeList(memory.bytes(texts, size));
          const { processId, input, output, exited } = programs.start({
            path,
            args: rest.slice(0, argumentCount),
            environment: Object.fromEntries(rest.slice(argumentCount).map(splitVariable)),
            directory: directory === "" ? undefined : directory,
            usesStdio: usesStdio !== 0,
            mergesErrors: mergesErrors !== 0,
            pipesInput: pipesInput !== 0,
            pipesOutput: pipesOutput !== 0,
          });
          void exited.then((status) => notify((core) => core.clause_report_program_exit(port, status)));
          memory.setInt32s(numbers, [
            processId ?? 0,
            input ? this.#add(writtenStream(input)) : NO_STREAM,
            output ? this.#add(readStream(output)) : NO_STREAM,
          ]);
        },
      ),
      read_program: transfer,
      write_program: transfer,
      await_program: (number: number, port: number) => {
        const stream = this.#get(number);
        void stream
          .whenReady()
          .then(() => notify((core) => core.clause_report_program_ready(port, stream.isWritten)));
      },
      close_program: (number: number) => {
        this.#get(number).close();
        this.#streams.delete(number);
      },
    };
  }

  #add(stream: Stream): number {
    this.#streams.set(++this.#lastNumber, stream);
    return this.#lastNumber;
  }

  #get(number: number): Stream {
    const stream = this.#streams.get(number);
    if (!stream) throw new HostError("EBADF");
    return stream;
  }
}
