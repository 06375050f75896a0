// The machine's real programs.
import type { ChildProcess, StdioOptions } from "node:child_process";
import type { Socket } from "node:net";
import { codeOf, HostError } from "../runtime/host_error.js";
import type { Program, ProgramInput, ProgramOutput, ProgramRequest, Programs } from "../runtime/programs.js";
import { childProcess, fs, net, os } from "./builtins.js";
import { closeSparePipes, openPipes } from "./pipes.js";

const PIPE_BYTES = 65536;
const FIRST_STATUS_OF_SIGNALS = 128;

/**
 * Writes straight to the pipe. Node cannot wait for room without writing, so when the pipe is full the next
 * bytes go through a stream, and are reported as written once they are.
 */
class PipeWriter implements ProgramInput {
  readonly #descriptor: number;
  readonly #socket: Socket;
  #waiting: Promise<void> | undefined;
  #writtenAhead = 0;

  constructor(descriptor: number) {
    this.#descriptor = descriptor;
    this.#socket = new (net().Socket)({ fd: descriptor, readable: false }).on("error", () => undefined);
  }

  write(bytes: Uint8Array): number {
    if (this.#waiting) throw new HostError("EAGAIN");
    if (!this.#socket.writable) throw new HostError("EPIPE");
    const ahead = this.#writtenAhead;
    this.#writtenAhead = 0;
    return ahead > 0 ? ahead : this.#writeOrWait(bytes.subarray(0, PIPE_BYTES));
  }

  async whenWritable(): Promise<void> {
    await this.#waiting;
  }

  close(): void {
    this.#socket.destroy();
  }

  #writeOrWait(bytes: Uint8Array): number {
    try {
      return fs.writeSync(this.#descriptor, bytes);
    } catch (error) {
      if (codeOf(error) === "EAGAIN") {
        this.#writtenAhead = bytes.length;
        const written = new Promise((resolve) => this.#socket.write(bytes.slice(), resolve));
        this.#waiting = written.then(() => (this.#waiting = undefined));
      }
      throw error;
    }
  }
}

function pipeReader(descriptor: number): ProgramOutput {
  const socket = new (net().Socket)({ fd: descriptor, writable: false });
  return { chunks: socket, close: () => void socket.destroy() };
}

function errnoOf(error: unknown): number {
  const { errno } = error as NodeJS.ErrnoException;
  return errno === undefined ? os().constants.errno.EINVAL : -errno;
}

function statusOf(child: ChildProcess): Promise<number> {
  return new Promise((resolve) => {
    child.on("error", (error) => resolve(errnoOf(error)));
    child.on("exit", (code, signal) =>
      resolve(code ?? FIRST_STATUS_OF_SIGNALS + (signal ? os().constants.signals[signal] : 0)),
    );
  });
}

function streamsFor(request: ProgramRequest, input?: number, output?: number): StdioOptions {
  const errors = (request.mergesErrors ? output : undefined) ?? 2;
  return request.usesStdio ? [input ?? 0, output ?? 1, errors] : [0, 1, errors, input, output];
}

function spawn(request: ProgramRequest, stdio: StdioOptions): Pick<Program, "processId" | "exited"> {
  const [argv0, ...args] = request.args;
  // A bare name would be searched for.
  const path = request.path.includes("/") ? request.path : `./${request.path}`;
  try {
    // As in OTP, the program has a session of its own.
    const options = { argv0, cwd: request.directory, env: request.environment, stdio, detached: true };
    const child = childProcess().spawn(path, args, options);
    child.unref();
    return { processId: child.pid, exited: statusOf(child) };
  } catch (error) {
    return { processId: undefined, exited: Promise.resolve(errnoOf(error)) };
  }
}

export const realPrograms: Programs = {
  start(request) {
    fs.accessSync(request.path, fs.constants.X_OK);
    const pipes = openPipes(Number(request.pipesInput) + Number(request.pipesOutput));
    const input = request.pipesInput ? pipes.pop() : undefined;
    const output = pipes.pop();
    const started = spawn(request, streamsFor(request, input?.reading, output?.writing));
    if (input) fs.closeSync(input.reading);
    if (output) fs.closeSync(output.writing);
    return {
      ...started,
      input: input && new PipeWriter(input.writing),
      output: output && pipeReader(output.reading),
    };
  },
  release: closeSparePipes,
};
