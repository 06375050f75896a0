// The right to start external programs: open_port({spawn, ...}), os:cmd and their like.

export interface ProgramRequest {
  /** Of the file itself: nothing is searched for, and no shell is implied. */
  path: string;
  /** From the name that the program is to see for itself on. */
  args: readonly string[];
  environment: Readonly<Record<string, string>>;
  /** Undefined for the current one. */
  directory: string | undefined;
  /** Otherwise it reads descriptor 3 and writes 4. */
  usesStdio: boolean;
  /** Its standard error goes where its output does. */
  mergesErrors: boolean;
  /** A stream that is not piped is the runtime's own. */
  pipesInput: boolean;
  pipesOutput: boolean;
}

export interface ProgramInput {
  /**
   * Gives the number of bytes that have been written. `bytes` is valid only during the call. After EAGAIN, the
   * next call starts with the same bytes.
   */
  write(bytes: Uint8Array): number;
  whenWritable(): Promise<void>;
  close(): void;
}

export interface ProgramOutput {
  readonly chunks: AsyncIterable<Uint8Array>;
  close(): void;
}

export interface Program {
  /** Undefined if it could not be started after all. */
  readonly processId: number | undefined;
  readonly input: ProgramInput | undefined;
  readonly output: ProgramOutput | undefined;
  /** The exit status: 128 plus the number of a signal that ended it, or the errno for which it did not start. */
  readonly exited: Promise<number>;
}

export interface Programs {
  /** Throws an error with a `code`, as a file system does, if the path may not be executed. */
  start(request: ProgramRequest): Program;
  /** A system has ended: a time to give up what was kept for later starts. */
  release?(): void;
}
