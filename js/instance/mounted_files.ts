// File systems that are joined into one tree. Paths are made absolute here, and ".." is resolved by the text
// alone, so a mount is only ever given names below its own root.
import {
  type FileStatus,
  type FileSystem,
  FileType,
  type OpenFile,
  type OpenMode,
  type Path,
} from "../runtime/file_system.js";
import { HostError } from "../runtime/host_error.js";
import { toBytes } from "../runtime/memory.js";
import type { MemoryFiles } from "../runtime/memory_files.js";
import { absolutePath, decodePath, endingOf, liesIn } from "../runtime/paths.js";

/** Its paths are absolute, and its root is the mount point. */
export type MountableFiles = Omit<FileSystem, "currentDirectory" | "changeDirectory">;

export interface OpenMount {
  files: MountableFiles;
  /** Stores what is left to store, and lets go. */
  close?(): Promise<void>;
}

interface Mount {
  names: readonly string[];
  files: MountableFiles;
  readOnly: boolean;
}

export class MountedFiles implements FileSystem {
  readonly #root: MemoryFiles;
  readonly #mounts: Mount[] = [];
  #current: readonly string[] = [];

  constructor(root: MemoryFiles) {
    this.#root = root;
  }

  mount(point: string, files: MountableFiles, readOnly: boolean): void {
    const names = this.#names(decodePath(toBytes(point)));
    if (this.#mounts.some((other) => liesIn(names, other.names) || liesIn(other.names, names)))
      throw new TypeError(`The mount ${point} lies in another, or another in it`);
    this.#root.makeDirectories(`/${names.join("/")}`);
    this.#mounts.push({ names, files, readOnly });
  }

  open(path: Path, mode: OpenMode): OpenFile {
    const [files, inner] = this.#locate(path, mode.write);
    return files.open(inner, mode);
  }

  status(path: Path, followLinks: boolean): FileStatus {
    const [files, inner, { readOnly }] = this.#locate(path, false);
    const status = files.status(inner, followLinks);
    return readOnly ? { ...status, writable: false } : status;
  }

  listDirectory(path: Path): Path[] {
    const [files, inner] = this.#locate(path, false);
    return files.listDirectory(inner);
  }

  readLink(path: Path): Path {
    const [files, inner] = this.#locate(path, false);
    return files.readLink(inner);
  }

  makeDirectory(path: Path): void {
    const [files, inner] = this.#locate(path, true);
    files.makeDirectory(inner);
  }

  removeDirectory(path: Path): void {
    const [files, inner] = this.#locateMovable(path);
    files.removeDirectory(inner);
  }

  removeFile(path: Path): void {
    const [files, inner] = this.#locate(path, true);
    files.removeFile(inner);
  }

  rename(from: Path, to: Path): void {
    const [[files, source], [others, target]] = [this.#locateMovable(from), this.#locateMovable(to)];
    if (files !== others) throw new HostError("EXDEV");
    files.rename(source, target);
  }

  makeHardLink(existing: Path, path: Path): void {
    const [[files, source], [others, target]] = [this.#locate(existing, false), this.#locate(path, true)];
    if (files !== others) throw new HostError("EXDEV");
    files.makeHardLink(source, target);
  }

  makeSymbolicLink(target: Path, path: Path): void {
    const [files, inner] = this.#locate(path, true);
    files.makeSymbolicLink(target, inner);
  }

  setPermissions(path: Path, mode: number): void {
    const [files, inner] = this.#locate(path, true);
    files.setPermissions(inner, mode);
  }

  setOwner(path: Path, user: number, group: number): void {
    const [files, inner] = this.#locate(path, true);
    files.setOwner(inner, user, group);
  }

  setTimes(path: Path, accessTime: number, modificationTime: number): void {
    const [files, inner] = this.#locate(path, true);
    files.setTimes(inner, accessTime, modificationTime);
  }

  currentDirectory(): Path {
    return absolutePath(this.#current);
  }

  changeDirectory(path: Path): void {
    if ((this.status(path, true).mode & FileType.mask) !== FileType.directory) throw new HostError("ENOTDIR");
    this.#current = this.#names(decodePath(path));
  }

  #names(text: string): string[] {
    const names = text.startsWith("/") ? [] : [...this.#current];
    for (const name of text.split("/")) {
      if (name === "..") names.pop();
      else if (name !== "" && name !== ".") names.push(name);
    }
    return names;
  }

  #locate(path: Path, isForWriting: boolean): [MountableFiles, Path, Mount] {
    const text = decodePath(path);
    const names = this.#names(text);
    const mount = this.#mounts.find((each) => liesIn(names, each.names)) ?? {
      names: [],
      files: this.#root,
      readOnly: false,
    };
    if (isForWriting && mount.readOnly) throw new HostError("EROFS");
    return [mount.files, absolutePath(names.slice(mount.names.length), endingOf(text)), mount];
  }

  /** Mount points, and the directories above them, stay where they are. */
  #locateMovable(path: Path): [MountableFiles, Path, Mount] {
    const names = this.#names(decodePath(path));
    if (this.#mounts.some((mount) => liesIn(mount.names, names))) throw new HostError("EBUSY");
    return this.#locate(path, true);
  }
}
