// The files and directories of a MemoryFiles. They have no names: directories give them those.
import { type FileStatus, FileType, type OpenFile, type OpenMode } from "./file_system.js";
import { HostError } from "./host_error.js";

const now = () => Math.floor(Date.now() / 1000);
let lastInode = 0;

abstract class BaseNode {
  readonly #inode = ++lastInode;
  abstract permissions: number;
  accessTime = now();
  modificationTime = now();
  protected abstract readonly type: number;
  abstract readonly size: number;

  abstract read(buffer: Uint8Array, position: number): number;

  touch(): void {
    this.modificationTime = now();
  }

  status(): FileStatus {
    return {
      mode: this.type | this.permissions,
      size: this.size,
      readable: (this.permissions & 0o400) !== 0,
      writable: (this.permissions & 0o200) !== 0,
      accessTime: this.accessTime,
      modificationTime: this.modificationTime,
      changeTime: this.modificationTime,
      links: 1,
      device: 1,
      specialDevice: 0,
      inode: this.#inode,
      user: 0,
      group: 0,
    };
  }
}

export class DirectoryNode extends BaseNode {
  readonly entries = new Map<string, MemoryNode>();
  permissions = 0o755;
  protected readonly type = FileType.directory;
  readonly size = 0;

  read(): never {
    throw new HostError("EISDIR");
  }
}

export class FileNode extends BaseNode {
  permissions = 0o644;
  protected readonly type = FileType.regular;
  size = 0;
  /** Zero from `size` on. */
  #storage = new Uint8Array();

  read(buffer: Uint8Array, position: number): number {
    const bytes = this.#storage.subarray(position, Math.min(this.size, position + buffer.length));
    buffer.set(bytes);
    return bytes.length;
  }

  write(bytes: Uint8Array, position: number): number {
    this.resize(Math.max(this.size, position + bytes.length));
    this.#storage.set(bytes, position);
    return bytes.length;
  }

  resize(size: number): void {
    if (size > this.#storage.length) this.#reserve(Math.max(size, 2 * this.#storage.length));
    this.#storage.fill(0, size, this.size);
    this.size = size;
    this.touch();
  }

  #reserve(capacity: number): void {
    try {
      const larger = new Uint8Array(capacity);
      larger.set(this.#storage);
      this.#storage = larger;
    } catch {
      throw new HostError("ENOSPC");
    }
  }
}

export type MemoryNode = DirectoryNode | FileNode;

export function openNode(node: MemoryNode, mode: OpenMode): OpenFile {
  if (mode.write && node instanceof DirectoryNode) throw new HostError("EISDIR");
  const { readable, writable } = node.status();
  if ((mode.read && !readable) || (mode.write && !writable)) throw new HostError("EACCES");
  const forWriting = (): FileNode => {
    if (!mode.write || node instanceof DirectoryNode) throw new HostError("EBADF");
    return node;
  };
  if (mode.truncate) forWriting().resize(0);
  return {
    seekable: true,
    read(buffer, position) {
      if (mode.write && !mode.read) throw new HostError("EBADF");
      return node.read(buffer, position ?? 0);
    },
    write: (bytes, position) => forWriting().write(bytes, mode.append ? node.size : (position ?? 0)),
    truncate: (size) => forWriting().resize(size),
    sync: () => undefined,
    status: () => node.status(),
    close: () => undefined,
  };
}
