// What the built files need from the machine that runs them.
import { execFileSync } from "node:child_process";
import { copyFileSync, readFileSync } from "node:fs";
import { inProject } from "../tools/targets/paths.js";
import { runProcess } from "../tools/targets/process.js";
import { inDirectory, success, TIMEOUT } from "./support/harness.js";

function importedModules(path) {
  const module = new WebAssembly.Module(readFileSync(inProject(path)));
  return [...new Set(WebAssembly.Module.imports(module).map((entry) => entry.module))].sort();
}

test("dist/clause links only glibc", () => {
  const dynamic = execFileSync("llvm-readelf", ["--dynamic", inProject("dist/clause")], { encoding: "utf8" });
  const needed = Array.from(dynamic.matchAll(/\(NEEDED\).*\[(.*)\]/g), (match) => match[1]);
  expect(needed).toContain("libc.so.6");
  expect(needed.filter((name) => !/^(libc|libm|libdl|libpthread|librt|ld-linux.*)\.so/.test(name))).toEqual(
    [],
  );
  expect(dynamic).not.toMatch(/RPATH|RUNPATH/);
});

test("dist/clause runs when copied alone, with an empty environment", async () => {
  const files = { "hello.erl": readFileSync(inProject("examples/hello.erl")) };
  const outcome = await inDirectory(files, (cwd) => {
    copyFileSync(inProject("dist/clause"), `${cwd}/clause`);
    return runProcess(["env", "-i", "./clause", "hello.erl"], { cwd, timeout: TIMEOUT });
  });
  expect(outcome).toEqual(success("Hello, world!\n"));
});

test("dist/clause.wasm imports only WASI preview 1", () => {
  expect(importedModules("dist/clause.wasm")).toEqual(["wasi_snapshot_preview1"]);
});

test("the npm package has its command line and the runtime's files, and nothing of the build's", () => {
  const listing = execFileSync("npm", ["pack", "--dry-run", "--json", "--silent"], { cwd: inProject() });
  const paths = Object.values(JSON.parse(listing))[0].files.map(({ path }) => path);
  const { bin } = JSON.parse(readFileSync(inProject("package.json")));
  expect(paths).toEqual(expect.arrayContaining([bin.clause, "dist/web/clause.wasm", "dist/web/boot.pack"]));
  expect(paths.filter((path) => !/\.(c?js|ts|json|wasm|pack|memory|md|txt)$/.test(path))).toEqual([]);
});
