// What a platform's files must do. Every call has its POSIX meaning, and fails by throwing a HostError.
// Byte arrays that the runtime passes in are views of its memory, valid only during the call.

/** Erlang's file names need not be valid UTF-8. */
export type Path = Uint8Array;

export interface OpenMode {
  read: boolean;
  /** Creates the file if it is missing. */
  write: boolean;
  append: boolean;
  truncate: boolean;
  exclusive: boolean;
  sync: boolean;
}

/** The type bits of {@link FileStatus.mode}. */
export const FileType = {
  mask: 0o170000,
  characterDevice: 0o020000,
  directory: 0o040000,
  blockDevice: 0o060000,
  regular: 0o100000,
  symbolicLink: 0o120000,
} as const;

export interface FileStatus {
  mode: number;
  size: number;
  readable: boolean;
  writable: boolean;
  /** The three times are POSIX seconds. */
  accessTime: number;
  modificationTime: number;
  changeTime: number;
  links: number;
  device: number;
  specialDevice: number;
  inode: number;
  user: number;
  group: number;
}

/**
 * A file has no position of its own: the runtime keeps one, and passes null where it cannot seek. A stream
 * that is not ready fails with EAGAIN, as may opening one, and the runtime tries again a little later.
 */
export interface OpenFile {
  readonly seekable: boolean;
  read(buffer: Uint8Array, position: number | null): number;
  write(bytes: Uint8Array, position: number | null): number;
  /** With this, the runtime knows when to try again. */
  whenReadable?(): Promise<void>;
  truncate(size: number): void;
  sync(dataOnly: boolean): void;
  status(): FileStatus;
  close(): void;
}

export interface FileSystem {
  open(path: Path, mode: OpenMode): OpenFile;
  status(path: Path, followLinks: boolean): FileStatus;
  listDirectory(path: Path): Path[];
  readLink(path: Path): Path;
  makeDirectory(path: Path): void;
  removeDirectory(path: Path): void;
  removeFile(path: Path): void;
  rename(from: Path, to: Path): void;
  makeHardLink(existing: Path, path: Path): void;
  makeSymbolicLink(target: Path, path: Path): void;
  setPermissions(path: Path, mode: number): void;
  /** -1 leaves that one as it is. */
  setOwner(path: Path, user: number, group: number): void;
  setTimes(path: Path, accessTime: number, modificationTime: number): void;
  currentDirectory(): Path;
  changeDirectory(path: Path): void;
}
