// The browser's file system answers as the machine's does.
import { realFiles } from "../dist/js/node/files.js";
import { FileType } from "../dist/js/runtime/file_system.js";
import { MemoryFiles } from "../dist/js/runtime/memory_files.js";
import { inDirectory } from "./support/harness.js";

const decode = (bytes) => Buffer.from(bytes).toString();
const READ = { read: true, write: false, append: false, truncate: false, exclusive: false, sync: false };

function withFile(files, path, mode, use) {
  const file = files.open(path, { ...READ, ...mode });
  try {
    return use(file);
  } finally {
    file.close();
  }
}

function readFrom(file, position) {
  const buffer = new Uint8Array(64);
  return decode(buffer.subarray(0, file.read(buffer, position)));
}

const writing = (mode) => (files, path, _, number) =>
  withFile(files, path, { write: true, ...mode }, (file) => file.write(Buffer.from("data"), number));

const OPERATIONS = {
  read: (files, path, _, number) => withFile(files, path, {}, (file) => readFrom(file, number)),
  write: writing({}),
  append: writing({ append: true }),
  replace: writing({ truncate: true }),
  create: writing({ exclusive: true }),
  resize: (files, path, _, number) => withFile(files, path, { write: true }, (file) => file.truncate(number)),
  status(files, path) {
    const { mode, size } = files.status(path, true);
    return (mode & FileType.mask) === FileType.directory ? "directory" : size;
  },
  list: (files, path) => files.listDirectory(path).map(decode).sort().join(),
  makeDirectory: (files, path) => files.makeDirectory(path),
  removeDirectory: (files, path) => files.removeDirectory(path),
  removeFile: (files, path) => files.removeFile(path),
  rename: (files, from, to) => files.rename(from, to),
};
const PATHS = ["a", "b", "é", "a/a", "a/b", "b/./a", "a//b/c", "a/../b"];

function attempt(operation) {
  try {
    return operation();
  } catch (error) {
    return error.code ?? error;
  }
}

test.each([1, 2, 3, 4, 5])("random operations agree with real files (seed %i)", async (seed) => {
  const below = (limit) => (seed = (seed * 48271) % 0x7fffffff) % limit;
  const pick = (items) => items[below(items.length)];
  await inDirectory({}, (directory) => {
    const memoryFiles = new MemoryFiles();
    for (let step = 0; step < 1000; step++) {
      const [name, paths, number] = [pick(Object.keys(OPERATIONS)), [pick(PATHS), pick(PATHS)], below(12)];
      const outcome = (files, root) => {
        const [first, second] = paths.map((path) => Buffer.from(`${root}/${path}`));
        return { name, paths, result: attempt(() => OPERATIONS[name](files, first, second, number)) };
      };
      expect(outcome(memoryFiles, "")).toEqual(outcome(realFiles, directory));
    }
  });
});

test("given files get their directories, and relative paths follow the current one", () => {
  const files = new MemoryFiles({ "/src/deep/a.erl": "text", "src/b.bin": new Uint8Array(3) });
  files.changeDirectory(Buffer.from("src/deep"));
  expect(decode(files.currentDirectory())).toBe("/src/deep");
  expect(OPERATIONS.read(files, Buffer.from("a.erl"), null, 0)).toBe("text");
  expect(OPERATIONS.list(files, Buffer.from(".."))).toBe("b.bin,deep");
  expect(OPERATIONS.list(files, Buffer.from("../../.."))).toBe("src");
});
