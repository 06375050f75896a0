// The manual's examples. In a page, a block marked file=NAME is written to that file, one marked from=PATH quotes that
// source, and a console block is commands after "$ " with what they print.
import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { inProject } from "../tools/targets/paths.js";
import { runProcess } from "../tools/targets/process.js";
import { inDirectory, success, TIMEOUT } from "./support/harness.js";

const PAGES = [
  "README.md",
  "CHANGELOG.md",
  "bench/README.md",
  "conformance/README.md",
  ...readdirSync(inProject("docs"))
    .filter((name) => name.endsWith(".md"))
    .map((name) => `docs/${name}`),
];

/** No command line of Wasmtime is at hand, so node:wasi stands in, with the same directories and no variables. */
const WASMTIME = `wasmtime() {
  local dirs=
  while [[ $1 == --dir ]]; do dirs+=:$2; shift 2; done
  CLAUSE_DIRS=$dirs CLAUSE_WASM=$1 node --no-warnings --no-turbo-fast-api-calls "$WASI_MAIN" "\${@:2}"
}`;

const read = (path) => readFileSync(inProject(path), "utf8");
const squeeze = (text) => text.replaceAll(/\s+/g, " ").trim();

function blocksOf(page) {
  const blocks = read(page).matchAll(/^ *```(\w+)(?: (file|from)=(\S+))?\n(.*?)^ *```$/gms);
  return [...blocks].map(([, language, role, path, text]) => ({ page, role: role ?? language, path, text }));
}

const withRole = (page, wanted) => blocksOf(page).filter(({ role }) => role === wanted);

function anchorsOf(page) {
  const headings = read(page).matchAll(/^#+ (.*)$/gm);
  return [...headings].map(([, title]) =>
    title
      .toLowerCase()
      .replaceAll(/[^\w -]/g, "")
      .replaceAll(" ", "-"),
  );
}

test.each(PAGES.filter((page) => withRole(page, "console").length > 0))(
  "the commands of %s",
  async (page) => {
    const files = Object.fromEntries(withRole(page, "file").map(({ path, text }) => [path, text]));
    const transcript = withRole(page, "console")
      .map(({ text }) => text)
      .join("");
    await inDirectory(files, async (cwd) => {
      mkdirSync(join(cwd, "node_modules"));
      symlinkSync(inProject("."), join(cwd, "node_modules/clause-erlang"));
      symlinkSync(inProject("dist/clause.wasm"), join(cwd, "clause.wasm"));
      const env = {
        PATH: inProject("dist") + delimiter + process.env.PATH,
        ERLANG_ROOT: join(process.env.CLAUSE_CACHE, "otp/lib/erlang"),
        WASI_MAIN: inProject("tools/targets/wasi_main.js"),
      };
      for (const [, command, output] of transcript.matchAll(/^\$ (.*)\n((?:(?!\$ ).*\n)*)/gm)) {
        const outcome = await runProcess(["bash", "-c", `${WASMTIME}\n${command}`], {
          cwd,
          env,
          timeout: TIMEOUT,
        });
        expect({ command, ...outcome }).toEqual({ command, ...success(output) });
      }
    });
  },
);

test.each(PAGES.flatMap((page) => withRole(page, "from")))(
  "$page quotes $path as it is",
  ({ path, text }) => {
    expect(squeeze(read(path))).toContain(squeeze(text));
  },
);

test("every link within the manual leads somewhere", () => {
  const broken = PAGES.flatMap((page) =>
    [...read(page).matchAll(/\]\(([\w./-]*)(?:#([\w-]+))?\)/g)]
      .filter(([, path, anchor]) => {
        const target = path === "" ? page : join(dirname(page), path);
        return (
          !existsSync(inProject(target)) || (anchor !== undefined && !anchorsOf(target).includes(anchor))
        );
      })
      .map(([link]) => `${page}: ${link}`),
  );
  expect(broken).toEqual([]);
});
