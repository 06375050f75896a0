// One directory of the machine, and nothing outside it. Links are followed here, name by name, so that the
// system is only given paths that have none.
import { isAbsolute, join, sep } from "node:path";
import type { MountableFiles } from "../instance/mounted_files.js";
import {
  type FileStatus,
  FileType,
  type OpenFile,
  type OpenMode,
  type Path,
} from "../runtime/file_system.js";
import { HostError } from "../runtime/host_error.js";
import { toBytes } from "../runtime/memory.js";
import { decodePath, endingOf } from "../runtime/paths.js";
import { fs } from "./builtins.js";
import { realFiles } from "./files.js";

const MOST_LINKS = 40;
const SEPARATOR = sep === "/" ? "/" : /[\\/]/;

const statusOf = (path: string) => fs.lstatSync(path, { throwIfNoEntry: false });

export class GrantedDirectory implements MountableFiles {
  readonly #root: string;

  constructor(directory: string) {
    this.#root = fs.realpathSync(directory);
    fs.opendirSync(this.#root).closeSync();
  }

  /** Devices and pipes lead out of the directory too. A path with an ending opens only a directory. */
  open(path: Path, mode: OpenMode): OpenFile {
    const real = this.#resolve(path, !mode.exclusive);
    if (endingOf(decodePath(path))) return realFiles.open(real, mode);
    const kind = statusOf(decodePath(real));
    if (kind && mode.exclusive) throw new HostError("EEXIST");
    if (kind && !kind.isFile() && !kind.isDirectory()) throw new HostError("EACCES");
    return realFiles.open(real, mode);
  }

  status(path: Path, followLinks: boolean): FileStatus {
    const real = this.#resolve(path, followLinks || endingOf(decodePath(path)) !== "");
    const status = realFiles.status(real, false);
    // For a link, the system would tell of its target.
    const isLink = (status.mode & FileType.mask) === FileType.symbolicLink;
    return isLink ? { ...status, readable: true, writable: true } : status;
  }

  listDirectory(path: Path): Path[] {
    return realFiles.listDirectory(this.#resolve(path, true));
  }

  readLink(path: Path): Path {
    return realFiles.readLink(this.#resolve(path, false));
  }

  makeDirectory(path: Path): void {
    realFiles.makeDirectory(this.#resolve(path, false));
  }

  removeDirectory(path: Path): void {
    realFiles.removeDirectory(this.#resolve(path, false));
  }

  removeFile(path: Path): void {
    realFiles.removeFile(this.#resolve(path, false));
  }

  rename(from: Path, to: Path): void {
    realFiles.rename(this.#resolve(from, false), this.#resolve(to, false));
  }

  makeHardLink(existing: Path, path: Path): void {
    realFiles.makeHardLink(this.#resolve(existing, true), this.#resolve(path, false));
  }

  /** Other programs would follow it. Only a link that leads downwards stays inside wherever it is moved. */
  makeSymbolicLink(target: Path, path: Path): void {
    const text = decodePath(target);
    if (isAbsolute(text) || text.split(SEPARATOR).includes("..")) throw new HostError("EPERM");
    realFiles.makeSymbolicLink(target, this.#resolve(path, false));
  }

  /** Without the bits that would have a program run as another user. */
  setPermissions(path: Path, mode: number): void {
    realFiles.setPermissions(this.#resolve(path, true), mode & 0o777);
  }

  setOwner(path: Path, user: number, group: number): void {
    const status = this.status(path, true);
    if (![-1, status.user].includes(user) || ![-1, status.group].includes(group))
      throw new HostError("EPERM");
  }

  setTimes(path: Path, accessTime: number, modificationTime: number): void {
    realFiles.setTimes(this.#resolve(path, true), accessTime, modificationTime);
  }

  #resolve(path: Path, followsLast: boolean): Path {
    const text = decodePath(path);
    const ending = endingOf(text);
    const real = this.#withoutLinks(text.replace(/\/+$/, ""), followsLast);
    // The ending would have the system follow the link.
    if (ending && statusOf(real)?.isSymbolicLink()) throw new HostError("ENOTDIR");
    return toBytes(real + ending);
  }

  #withoutLinks(text: string, followsLast: boolean): string {
    const reached: string[] = [];
    const ahead = text.split(SEPARATOR).reverse();
    for (let links = 0, name; (name = ahead.pop()) !== undefined;) {
      if (name === "" || name === ".") continue;
      if (name === "..") {
        if (reached.pop() === undefined) throw new HostError("EACCES");
        continue;
      }
      const real = join(this.#root, ...reached, name);
      const status = statusOf(real);
      if (!status && ahead.length > 0) throw new HostError("ENOENT");
      if (!status?.isSymbolicLink() || (ahead.length === 0 && !followsLast)) {
        reached.push(name);
        continue;
      }
      if (++links > MOST_LINKS) throw new HostError("ELOOP");
      let target = decodePath(fs.readlinkSync(real, "buffer"));
      if (isAbsolute(target)) {
        if (!(target + sep).startsWith(join(this.#root, sep))) throw new HostError("EACCES");
        target = target.slice(this.#root.length);
        reached.length = 0;
      }
      ahead.push(...target.split(SEPARATOR).reverse());
    }
    return join(this.#root, ...reached);
  }
}
