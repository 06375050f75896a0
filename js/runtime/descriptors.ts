// The descriptors of one runtime. They are its own numbers, so Erlang code cannot name a file of the
// embedding program.
import { type FileStatus, FileType, type OpenFile, type OpenMode } from "./file_system.js";
import { HostError } from "./host_error.js";
import type { OutputStream, Platform } from "./platform.js";
import type { StandardInput } from "./standard_input.js";

const AT_POSITION = -1;
const STANDARD_ERROR = 2;
/** The pauses before a stream that cannot say when it is ready is tried again, in milliseconds. */
const SHORTEST_PAUSE = 1;
const LONGEST_PAUSE = 32;

/** An open file and the position in it. An offset of -1 means that position, which then moves. */
class Descriptor {
  readonly #appends: boolean;
  readonly #output: OutputStream | null;
  #position = 0;
  #pause = SHORTEST_PAUSE;

  constructor(
    readonly file: OpenFile,
    appends: boolean,
    output: OutputStream | null = null,
  ) {
    this.#appends = appends;
    this.#output = output;
  }

  read(buffer: Uint8Array, offset: number): number {
    const count = this.file.read(buffer, this.#resolve(offset));
    this.#pause = SHORTEST_PAUSE;
    if (offset === AT_POSITION) this.#position += count;
    return count;
  }

  write(bytes: Uint8Array, offset: number): number {
    const count = this.file.write(bytes, this.#resolve(offset));
    this.#pause = SHORTEST_PAUSE;
    if (offset === AT_POSITION) this.#position = this.#appends ? this.#size() : this.#position + count;
    return count;
  }

  /** As write, but it adds nothing to a backlog. */
  writeAtOnce(bytes: Uint8Array): number {
    if (this.#output?.hasBacklog) throw new HostError("EAGAIN");
    return this.write(bytes, AT_POSITION);
  }

  whenReadable(): Promise<void> {
    return this.file.whenReadable?.() ?? this.#afterPause();
  }

  whenWritable(): Promise<void> {
    return this.#output?.flush() ?? this.#afterPause();
  }

  #afterPause(): Promise<void> {
    const pause = this.#pause;
    this.#pause = Math.min(2 * pause, LONGEST_PAUSE);
    return new Promise((resolve) => setTimeout(resolve, pause));
  }

  /** `whence` is 0 for the start, 1 for the current position and 2 for the end. */
  seek(offset: number, whence: number): number {
    if (!this.file.seekable) throw new HostError("ESPIPE");
    const position = offset + (whence === 0 ? 0 : whence === 1 ? this.#position : this.#size());
    if (position < 0 || !Number.isSafeInteger(position)) throw new HostError("EINVAL");
    return (this.#position = position);
  }

  /** Makes the file reach at least to `end`. */
  extendTo(end: number): void {
    if (end > this.#size()) this.file.truncate(end);
  }

  #size(): number {
    return this.file.status().size;
  }

  #resolve(offset: number): number | null {
    if (this.file.seekable) return offset === AT_POSITION ? this.#position : offset;
    if (offset !== AT_POSITION) throw new HostError("ESPIPE");
    return null;
  }
}

// prettier-ignore
const STREAM_STATUS: FileStatus = {
  mode: FileType.characterDevice | 0o600, size: 0, readable: true, writable: true, accessTime: 0,
  modificationTime: 0, changeTime: 0, links: 1, device: 0, specialDevice: 0, inode: 0, user: 0, group: 0,
};

function stream(input: StandardInput | null, output: OutputStream | null): Descriptor {
  const file: OpenFile = {
    seekable: false,
    read(buffer) {
      if (!input) throw new HostError("EBADF");
      return input.read(buffer);
    },
    whenReadable: async () => input?.whenReadable(),
    write(bytes) {
      if (!output) throw new HostError("EBADF");
      output.write(bytes);
      return bytes.length;
    },
    truncate() {
      throw new HostError("EINVAL");
    },
    sync: () => undefined,
    status: () => STREAM_STATUS,
    close: () => undefined,
  };
  return new Descriptor(file, false, output);
}

export class Descriptors {
  readonly #table: (Descriptor | undefined)[];
  /** The numbers of closed files. Those of the standard streams are never given out again. */
  readonly #free: number[] = [];

  constructor(input: StandardInput, { stdout, stderr }: Platform) {
    this.#table = [stream(input, null), stream(null, stdout), stream(null, stderr)];
  }

  add(file: OpenFile, mode: OpenMode): number {
    const number = this.#free.pop() ?? this.#table.length;
    this.#table[number] = new Descriptor(file, mode.append);
    return number;
  }

  get(number: number): Descriptor {
    const descriptor = this.#table[number];
    if (!descriptor) throw new HostError("EBADF");
    return descriptor;
  }

  /** One that is not open counts as ready, so that using it shows what is wrong. */
  async whenReadable(number: number): Promise<void> {
    await this.#table[number]?.whenReadable();
  }

  async whenWritable(number: number): Promise<void> {
    await this.#table[number]?.whenWritable();
  }

  close(number: number): void {
    const { file } = this.get(number);
    this.#table[number] = undefined;
    if (number > STANDARD_ERROR) this.#free.push(number);
    file.close();
  }

  closeAll(): void {
    for (const descriptor of this.#table.splice(0)) descriptor?.file.close();
  }
}
