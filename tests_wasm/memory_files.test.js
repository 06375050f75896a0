// Files in memory, and mounts, answer as the machine's own do.
import { mkdirSync, readdirSync, symlinkSync } from "node:fs";
import { MountedFiles } from "../dist/js/instance/mounted_files.js";
import { realFiles } from "../dist/js/node/files.js";
import { GrantedDirectory } from "../dist/js/node/granted_directory.js";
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
  resizeReadOnly: (files, path) => withFile(files, path, {}, (file) => file.truncate(0)),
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
// No other path leads through one that ends in a slash: kernels differ on which fault of a rename they tell.
const PATHS = ["a", "b", "é", "a/a", "a/b", "a//b/c", "é/", "c//", "c"];

function mounted(files) {
  const tree = new MountedFiles(new MemoryFiles());
  tree.mount("/", files, false);
  return tree;
}

function attempt(operation) {
  try {
    return operation();
  } catch (error) {
    return error.code ?? error;
  }
}

/** Each has the paths that only it can take: mounts resolve "." and ".." by the text. */
const SYSTEMS = [
  ["memory", () => new MemoryFiles(), ["a/../b", "a/.", "b/./a"]],
  ["mounted memory", () => mounted(new MemoryFiles()), []],
  ["a mounted directory", (directory) => mounted(new GrantedDirectory(directory)), []],
];

describe.each(SYSTEMS)("%s", (_, create, morePaths) => {
  test.each([1, 2, 3, 4, 5])("random operations agree with real files (seed %i)", async (seed) => {
    const below = (limit) => (seed = (seed * 48271) % 0x7fffffff) % limit;
    const pick = (items) => items[below(items.length)];
    const pickPath = () => pick([...PATHS, ...morePaths]);
    await inDirectory({}, (directory) => {
      for (const name of ["real", "granted"]) mkdirSync(`${directory}/${name}`);
      const tested = create(`${directory}/granted`);
      for (let step = 0; step < 1000; step++) {
        const [name, paths, number] = [pick(Object.keys(OPERATIONS)), [pickPath(), pickPath()], below(12)];
        const outcome = (files, root) => {
          const [first, second] = paths.map((path) => Buffer.from(`${root}/${path}`));
          return { name, paths, result: attempt(() => OPERATIONS[name](files, first, second, number)) };
        };
        expect(outcome(tested, "")).toEqual(outcome(realFiles, `${directory}/real`));
      }
    });
  });
});

test("no ending of a path leads through a link out of a granted directory", () =>
  inDirectory({ "granted/a": "", "outside/kept": "" }, (directory) => {
    symlinkSync("../outside", `${directory}/granted/link`);
    const files = mounted(new GrantedDirectory(`${directory}/granted`));
    for (const path of ["link/", "link//", "link/.", "link/./"]) {
      for (const operation of Object.values(OPERATIONS))
        expect(attempt(() => operation(files, Buffer.from(path), Buffer.from("b"), 0))).toMatch(
          /^E(ACCES|NOTDIR)$/,
        );
    }
    expect(readdirSync(`${directory}/outside`)).toEqual(["kept"]);
  }));

test("given files get their directories, and relative paths follow the current one", () => {
  const files = new MemoryFiles({ "/src/deep/a.erl": "text", "src/b.bin": new Uint8Array(3) });
  files.changeDirectory(Buffer.from("src/deep"));
  expect(decode(files.currentDirectory())).toBe("/src/deep");
  expect(OPERATIONS.read(files, Buffer.from("a.erl"), null, 0)).toBe("text");
  expect(OPERATIONS.list(files, Buffer.from(".."))).toBe("b.bin,deep");
  expect(OPERATIONS.list(files, Buffer.from("../../.."))).toBe("src");
  files.rename(Buffer.from("/src"), Buffer.from("/lib"));
  expect(decode(files.currentDirectory())).toBe("/lib/deep");
  expect(OPERATIONS.read(files, Buffer.from("a.erl"), null, 0)).toBe("text");
});
