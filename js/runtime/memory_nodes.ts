// The files and directories of a MemoryFiles. They have no names: directories give them those.
import { type FileStatus, FileType, type OpenFile, type OpenMode } from "./file_system.js";
import { HostError, type HostErrorCode } from "./host_error.js";
import type { Store, Volume } from "./volume.js";

/** What a node and its name count for in a quota. */
const BYTES_OF_NODE = 512;

const now = () => Math.floor(Date.now() / 1000);
let lastInode = 0;

type Attributes = Record<"permissions" | "accessTime" | "modificationTime", number>;

abstract class BaseNode {
  readonly #inode = ++lastInode;
  abstract permissions: number;
  accessTime = now();
  modificationTime = now();
  protected abstract readonly type: number;
  abstract readonly size: number;

  #hasName = true;
  #timesOpen = 0;

  constructor(protected readonly volume: Volume) {
    volume.charge(BYTES_OF_NODE);
  }

  abstract read(buffer: Uint8Array, position: number): number;

  get store() {
    return this.#hasName ? this.volume.store : undefined;
  }

  update(this: MemoryNode, attributes: Partial<Attributes>): void {
    Object.assign(this, attributes);
    this.store?.changed(this);
  }

  touch(this: MemoryNode): void {
    this.update({ modificationTime: now() });
  }

  /** It lives on while it is open. */
  unlink(this: MemoryNode): void {
    this.store?.removed(this);
    this.#hasName = false;
    this.countOpenings(0);
  }

  countOpenings(change: number): void {
    this.#timesOpen += change;
    if (!this.#hasName && this.#timesOpen === 0) this.volume.charge(-BYTES_OF_NODE - this.size);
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
    this.store?.changed(this, position, position + bytes.length);
    return bytes.length;
  }

  resize(size: number): void {
    const before = this.size;
    this.volume.charge(size - before);
    try {
      const capacity = this.#storage.length;
      if (size > capacity) this.#move(Math.max(size, 2 * capacity));
      else if (size < before && size < capacity / 4) this.#move(size);
    } catch {
      this.volume.charge(before - size);
      throw new HostError("ENOSPC");
    }
    this.#storage.fill(0, size, before);
    this.size = size;
    if (size < before) this.store?.shortened(this);
    this.touch();
  }

  #move(capacity: number): void {
    const storage = new Uint8Array(capacity);
    storage.set(this.#storage.subarray(0, capacity));
    this.#storage = storage;
  }
}

/** A sync fails with EAGAIN until the store has answered. */
function syncing(store: Store): Pick<OpenFile, "sync" | "whenReadable"> {
  let saving: Promise<void> | undefined;
  let outcome: { error?: Error } | undefined;
  return {
    sync() {
      saving ??= store.save().then(
        () => void (outcome = {}),
        (error: unknown) => void (outcome = { error: error as Error }),
      );
      if (!outcome) throw new HostError("EAGAIN");
      const { error } = outcome;
      saving = outcome = undefined;
      if (error) throw error;
    },
    whenReadable: async () => saving,
  };
}

export type MemoryNode = DirectoryNode | FileNode;

export function openNode(node: MemoryNode, mode: OpenMode): OpenFile {
  if (mode.write && node instanceof DirectoryNode) throw new HostError("EISDIR");
  const { readable, writable } = node.status();
  if ((mode.read && !readable) || (mode.write && !writable)) throw new HostError("EACCES");
  const forWriting = (refusal: HostErrorCode = "EBADF"): FileNode => {
    if (!mode.write || node instanceof DirectoryNode) throw new HostError(refusal);
    return node;
  };
  // A write cannot wait for the store.
  if (mode.sync && node.store) throw new HostError("ENOTSUP");
  if (mode.truncate) forWriting().resize(0);
  node.countOpenings(1);
  return {
    seekable: true,
    read(buffer, position) {
      if (mode.write && !mode.read) throw new HostError("EBADF");
      return node.read(buffer, position ?? 0);
    },
    write: (bytes, position) => forWriting().write(bytes, mode.append ? node.size : (position ?? 0)),
    truncate: (size) => forWriting("EINVAL").resize(size),
    ...(node.store ? syncing(node.store) : { sync: () => undefined }),
    status: () => node.status(),
    close: () => node.countOpenings(-1),
  };
}
