// A file system in memory, with files and directories but no links or owners. Names must be UTF-8.
import type { FileStatus, FileSystem, OpenFile, OpenMode, Path } from "./file_system.js";
import { HostError } from "./host_error.js";
import { toBytes } from "./memory.js";
import { DirectoryNode, FileNode, type MemoryNode, openNode } from "./memory_nodes.js";
import { absolutePath, decodePath, type Ending, endingOf, liesIn } from "./paths.js";
import { Volume } from "./volume.js";

/** Where a path leads: the names from the root, the last of them, and what is there. */
interface Place {
  names: string[];
  name: string;
  ending: Ending;
  /** Undefined for the root. */
  parent: DirectoryNode | undefined;
  node: MemoryNode | undefined;
}

function asDirectory(node: MemoryNode | undefined): DirectoryNode {
  if (node instanceof DirectoryNode) return node;
  throw new HostError(node ? "ENOTDIR" : "ENOENT");
}

function existing({ node, ending }: Place): MemoryNode {
  if (!node) throw new HostError("ENOENT");
  return ending ? asDirectory(node) : node;
}

/** Puts `node` in the place of what is there, which is then gone unless it has `moved`. */
function put<T extends MemoryNode | undefined>(place: Place, node: T, moved = false): T {
  const { parent, name } = place;
  if (!parent) throw new HostError("EBUSY");
  if (!moved) place.node?.unlink();
  if (node) parent.entries.set(name, node);
  else parent.entries.delete(name);
  node?.update({});
  parent.touch();
  return node;
}

export class MemoryFiles implements FileSystem {
  readonly root: DirectoryNode;
  readonly #volume: Volume;
  #current: string[] = [];

  /** The contents are copied, and directories are made as needed. */
  constructor(files: Readonly<Record<string, string | Uint8Array>> = {}, volume = new Volume()) {
    this.#volume = volume;
    this.root = new DirectoryNode(volume);
    for (const [path, contents] of Object.entries(files)) {
      this.makeDirectories(path.slice(0, path.lastIndexOf("/") + 1));
      put(this.#locate(toBytes(path)), new FileNode(volume)).write(toBytes(contents), 0);
    }
  }

  /** Makes those of the path that are missing. */
  makeDirectories(path: string): void {
    for (const { index } of `${path}/`.matchAll(/(?<=.)\//g)) {
      const directory = this.#locate(toBytes(path.slice(0, index)));
      if (!directory.node) put(directory, new DirectoryNode(this.#volume));
    }
  }

  open(path: Path, mode: OpenMode): OpenFile {
    const place = this.#locate(path);
    if (!mode.write) return openNode(existing(place), mode);
    if (place.ending === "/") throw new HostError("EISDIR");
    if (place.node && mode.exclusive) throw new HostError("EEXIST");
    return openNode(place.node ?? put(place, new FileNode(this.#volume)), mode);
  }

  status(path: Path): FileStatus {
    return this.#find(path).status();
  }

  listDirectory(path: Path): Path[] {
    return Array.from(asDirectory(this.#find(path)).entries.keys(), toBytes);
  }

  readLink(path: Path): never {
    this.#find(path);
    throw new HostError("EINVAL");
  }

  makeDirectory(path: Path): void {
    const place = this.#locate(path);
    if (place.node) throw new HostError("EEXIST");
    put(place, new DirectoryNode(this.#volume));
  }

  removeDirectory(path: Path): void {
    const place = this.#locate(path);
    if (place.ending === "/.") throw new HostError("EINVAL");
    if (asDirectory(place.node).entries.size > 0) throw new HostError("ENOTEMPTY");
    put(place, undefined);
  }

  removeFile(path: Path): void {
    if (this.#find(path) instanceof DirectoryNode) throw new HostError("EISDIR");
    put(this.#locate(path), undefined);
  }

  rename(from: Path, to: Path): void {
    const [source, target] = [this.#locate(from), this.#locate(to)];
    if (source.ending === "/." || target.ending === "/.") throw new HostError("EBUSY");
    const node = existing(source);
    if (target.ending) asDirectory(node);
    if (target.node === node) return;
    if (liesIn(target.names, source.names)) throw new HostError("EINVAL");
    if (liesIn(source.names, target.names)) throw new HostError("ENOTEMPTY");
    if (node instanceof DirectoryNode) {
      if (target.node && asDirectory(target.node).entries.size > 0) throw new HostError("ENOTEMPTY");
    } else if (target.node instanceof DirectoryNode) {
      throw new HostError("EISDIR");
    }
    put(target, node);
    put(source, undefined, true);
    if (liesIn(this.#current, source.names)) {
      this.#current = [...target.names, ...this.#current.slice(source.names.length)];
    }
  }

  makeHardLink(): never {
    throw new HostError("ENOTSUP");
  }

  makeSymbolicLink(): never {
    throw new HostError("ENOTSUP");
  }

  setPermissions(path: Path, mode: number): void {
    this.#find(path).update({ permissions: mode & 0o7777 });
  }

  /** Everything belongs to user 0 and group 0. */
  setOwner(path: Path, user: number, group: number): void {
    this.#find(path);
    if (user > 0 || group > 0) throw new HostError("EPERM");
  }

  setTimes(path: Path, accessTime: number, modificationTime: number): void {
    this.#find(path).update({ accessTime, modificationTime });
  }

  currentDirectory(): Path {
    return absolutePath(this.#current);
  }

  changeDirectory(path: Path): void {
    const { names, node } = this.#locate(path);
    asDirectory(node);
    this.#current = names;
  }

  #find(path: Path): MemoryNode {
    return existing(this.#locate(path));
  }

  /** Only the last name of the path may be missing. */
  #locate(path: Path): Place {
    const text = decodePath(path);
    const names: string[] = [];
    const trail: (MemoryNode | undefined)[] = [this.root];
    for (const name of [...(text.startsWith("/") ? [] : this.#current), ...text.split("/")]) {
      if (name === "") continue;
      const directory = asDirectory(trail.at(-1));
      if (name === "..") {
        if (names.pop() !== undefined) trail.pop();
      } else if (name !== ".") {
        names.push(name);
        trail.push(directory.entries.get(name));
      }
    }
    const parent = names.length > 0 ? asDirectory(trail.at(-2)) : undefined;
    return { names, name: names.at(-1) ?? "", ending: endingOf(text), parent, node: trail.at(-1) };
  }
}
