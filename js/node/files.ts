// The machine's real files.
import type { Stats } from "node:fs";
import type { FileStatus, FileSystem, OpenFile, OpenMode, Path } from "../runtime/file_system.js";
import { codeOf, HostError } from "../runtime/host_error.js";
import { fs } from "./builtins.js";
import { pipeReader } from "./named_pipe.js";

const {
  O_APPEND,
  O_CREAT,
  O_EXCL,
  O_NOCTTY,
  O_NONBLOCK,
  O_RDONLY,
  O_RDWR,
  O_SYNC,
  O_TRUNC,
  O_WRONLY,
  R_OK,
  W_OK,
} = fs.constants;

/** Node refuses to move more in one call. */
const LARGEST_TRANSFER = 2 ** 31 - 1;

const raw = (path: Path) => Buffer.from(path);

function openFlags({ read, write, append, truncate, exclusive, sync }: OpenMode): number {
  return (
    (write ? O_CREAT | (read ? O_RDWR : O_WRONLY) : O_RDONLY) |
    (append ? O_APPEND : 0) |
    (truncate ? O_TRUNC : 0) |
    (exclusive ? O_EXCL : 0) |
    (sync ? O_SYNC : 0) |
    O_NOCTTY |
    O_NONBLOCK
  );
}

function describe(stats: Stats, readable: boolean, writable: boolean): FileStatus {
  return {
    mode: stats.mode,
    size: stats.size,
    readable,
    writable,
    accessTime: Math.floor(stats.atimeMs / 1000),
    modificationTime: Math.floor(stats.mtimeMs / 1000),
    changeTime: Math.floor(stats.ctimeMs / 1000),
    links: stats.nlink,
    device: stats.dev,
    specialDevice: stats.rdev,
    inode: stats.ino,
    user: stats.uid,
    group: stats.gid,
  };
}

function isAllowed(path: Buffer, access: number): boolean {
  try {
    fs.accessSync(path, access);
    return true;
  } catch {
    return false;
  }
}

function openDescriptor(path: Buffer, mode: OpenMode): number {
  try {
    return fs.openSync(path, openFlags(mode), 0o666);
  } catch (error) {
    const awaitsReader = codeOf(error) === "ENXIO" && fs.statSync(path).isFIFO();
    throw awaitsReader ? new HostError("EAGAIN") : error;
  }
}

function open(path: Path, mode: OpenMode): OpenFile {
  const file = openDescriptor(raw(path), mode);
  const kind = fs.fstatSync(file);
  const opened: OpenFile = {
    seekable: kind.isFile() || kind.isBlockDevice() || kind.isDirectory(),
    read: (buffer, position) =>
      fs.readSync(file, buffer, 0, Math.min(buffer.length, LARGEST_TRANSFER), position),
    write: (bytes, position) =>
      fs.writeSync(file, bytes, 0, Math.min(bytes.length, LARGEST_TRANSFER), position),
    truncate: (size) => fs.ftruncateSync(file, size),
    sync: (dataOnly) => (dataOnly ? fs.fdatasyncSync(file) : fs.fsyncSync(file)),
    status() {
      const stats = fs.fstatSync(file);
      return describe(stats, (stats.mode & 0o400) !== 0, (stats.mode & 0o200) !== 0);
    },
    close: () => fs.closeSync(file),
  };
  return kind.isFIFO() && !mode.write ? pipeReader(opened, file) : opened;
}

export const realFiles: FileSystem = {
  open,
  status(path, followLinks) {
    const name = raw(path);
    const stats = followLinks ? fs.statSync(name) : fs.lstatSync(name);
    return describe(stats, isAllowed(name, R_OK), isAllowed(name, W_OK));
  },
  listDirectory: (path) => fs.readdirSync(raw(path), "buffer"),
  readLink: (path) => fs.readlinkSync(raw(path), "buffer"),
  makeDirectory: (path) => fs.mkdirSync(raw(path)),
  removeDirectory: (path) => fs.rmdirSync(raw(path)),
  removeFile: (path) => fs.unlinkSync(raw(path)),
  rename: (from, to) => fs.renameSync(raw(from), raw(to)),
  makeHardLink: (existing, path) => fs.linkSync(raw(existing), raw(path)),
  makeSymbolicLink: (target, path) => fs.symlinkSync(raw(target), raw(path)),
  setPermissions: (path, mode) => fs.chmodSync(raw(path), mode),
  setOwner: (path, user, group) => fs.chownSync(raw(path), user, group),
  // As a number, a time before 1970 would be taken to mean now.
  setTimes: (path, accessTime, modificationTime) =>
    fs.utimesSync(raw(path), new Date(accessTime * 1000), new Date(modificationTime * 1000)),
  currentDirectory: () => Buffer.from(process.cwd()),
  changeDirectory(path) {
    const name = raw(path).toString();
    if (!Buffer.from(name).equals(path)) throw new HostError("EILSEQ");
    process.chdir(name);
  },
};
