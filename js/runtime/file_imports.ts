// The file calls of wasm_glue/web/imports.hpp. Each answers with a count, or with an error number negated.
import type { Descriptors } from "./descriptors.js";
import { type FileStatus, type FileSystem, FileType, type OpenMode } from "./file_system.js";
import { fallible } from "./host_error.js";
import type { Address, Memory } from "./memory.js";
import type { Outbox } from "./outbox.js";

/** The bits are the open_flags of core/host/file_system.hpp. */
function openMode(flags: number): OpenMode {
  const has = (bit: number) => (flags & bit) !== 0;
  return { read: has(1), write: has(2), append: has(4), truncate: has(8), exclusive: has(16), sync: has(32) };
}

const TYPE_NUMBERS = new Map<number, number>([
  [FileType.regular, 0],
  [FileType.directory, 1],
  [FileType.symbolicLink, 2],
  [FileType.characterDevice, 3],
  [FileType.blockDevice, 3],
]);
const OTHER_TYPE = 4;

/** The fields of the core's FileStatus. */
function statusFields(status: FileStatus): number[] {
  return [
    TYPE_NUMBERS.get(status.mode & FileType.mask) ?? OTHER_TYPE,
    status.size,
    (status.readable ? 1 : 0) | (status.writable ? 2 : 0),
    status.accessTime,
    status.modificationTime,
    status.changeTime,
    status.mode,
    status.links,
    status.device,
    status.specialDevice,
    status.inode,
    status.user,
    status.group,
  ];
}

export function descriptorImports(descriptors: Descriptors, memory: Memory) {
  const at = (file: number) => descriptors.get(file);
  return {
    close: fallible((file: number) => descriptors.close(file)),
    read: fallible((file: number, buffer: Address, size: number, offset: number) =>
      at(file).read(memory.bytes(buffer, size), offset),
    ),
    write: fallible((file: number, bytes: Address, size: number, offset: number) =>
      at(file).write(memory.bytes(bytes, size), offset),
    ),
    write_at_once: fallible((file: number, bytes: Address, size: number) =>
      at(file).writeAtOnce(memory.bytes(bytes, size)),
    ),
    seek: fallible((file: number, offset: number, whence: number) => at(file).seek(offset, whence)),
    truncate: fallible((file: number, size: number) => at(file).file.truncate(size)),
    extend: fallible((file: number, size: number) => at(file).extendTo(size)),
    sync: fallible((file: number, dataOnly: number) => at(file).file.sync(dataOnly !== 0)),
    status_of_open: fallible((file: number, status: Address) =>
      memory.setInt64s(status, statusFields(at(file).file.status())),
    ),
  };
}

export function pathImports(files: FileSystem, descriptors: Descriptors, memory: Memory, outbox: Outbox) {
  const at = (path: Address) => memory.string(path);
  return {
    open: fallible((path: Address, flags: number) => {
      const mode = openMode(flags);
      return descriptors.add(files.open(at(path), mode), mode);
    }),
    status: fallible((path: Address, followLinks: number, status: Address) =>
      memory.setInt64s(status, statusFields(files.status(at(path), followLinks !== 0))),
    ),
    list_directory: fallible((path: Address) => outbox.offerList(files.listDirectory(at(path)))),
    read_link: fallible((path: Address) => outbox.offer(files.readLink(at(path)))),
    make_directory: fallible((path: Address) => files.makeDirectory(at(path))),
    remove_directory: fallible((path: Address) => files.removeDirectory(at(path))),
    remove_file: fallible((path: Address) => files.removeFile(at(path))),
    rename: fallible((from: Address, to: Address) => files.rename(at(from), at(to))),
    make_hard_link: fallible((existing: Address, path: Address) =>
      files.makeHardLink(at(existing), at(path)),
    ),
    make_symbolic_link: fallible((target: Address, path: Address) =>
      files.makeSymbolicLink(at(target), at(path)),
    ),
    set_permissions: fallible((path: Address, mode: number) => files.setPermissions(at(path), mode)),
    set_owner: fallible((path: Address, user: number, group: number) =>
      files.setOwner(at(path), user, group),
    ),
    set_times: fallible((path: Address, accessTime: number, modificationTime: number) =>
      files.setTimes(at(path), accessTime, modificationTime),
    ),
    current_directory: fallible(() => outbox.offer(files.currentDirectory())),
    change_directory: fallible((path: Address) => files.changeDirectory(at(path))),
  };
}
