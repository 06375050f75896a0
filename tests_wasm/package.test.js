// The package as its users get it: installed outside the checkout, and used with no configuration.
import { mkdirSync, mkdtempSync, readdirSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { closeChromium, withPage } from "../tools/targets/chromium.js";
import { underNodeWasi } from "../tools/targets/index.js";
import { inProject } from "../tools/targets/paths.js";
import { runProcess, startProcess } from "../tools/targets/process.js";
import { FULL, success, TIMEOUT } from "./support/harness.js";
import { withSite } from "./support/site.js";

const example = (from) => `import { Clause } from "${from}";
async function example(worker) {
  let printed = "";
  const vm = await Clause.start({ worker, stdout: (text) => (printed += text) });
  const { exitCode } = await vm.run('main([A]) -> io:put_chars(A).', { args: ["a"] });
  const results = [printed, exitCode, await vm.call("lists", "sum", [[1, 2, 3]]), await vm.eval("X = 2, X * 21.")];
  await vm.dispose();
  return results.join();
}
Promise.all([example(false), example(true)]).then((both) => both.join(" "), String).then((result) => {
  if (globalThis.document) document.title = result;
  else console.log(result);
});`;
const RESULT = "a,0,6,42 a,0,6,42";
const page = (script) => `<!doctype html><script type="module" src="${script}"></script>`;

const FILES = {
  "package.json": JSON.stringify({ private: true, type: "module" }),
  "hello.erl": 'main(_) -> io:format("Hello~n").',
  "main.js": example("clause-erlang"),
  "index.html": page("/main.js"),
  "plain.js": example("./node_modules/clause-erlang/dist/js/browser/index.js"),
  "plain.html": page("plain.js"),
  "webpack.html": '<!doctype html><script src="webpacked/main.js"></script>',
  "typed.ts": `import { atom, Clause, ErlangError, type Term, tuple } from "clause-erlang";
    const vm = await Clause.start({ functions: { add: (a: number, b: number) => a + b } });
    const sum: number = await vm.call<number>("lists", "sum", [[1, 2]]);
    const reply: Term = await vm.server("s").call(tuple(atom("put"), { sum }));
    await vm.spawn({ onMessage: (message) => console.log(message === reply, new ErlangError(message).class) });
    // @ts-expect-error: it is a string.
    await vm.eval(1);`,
};

const top = realpathSync(mkdtempSync(join(tmpdir(), "clause-package-")));
const tool = (name) => inProject(`node_modules/.bin/${name}`);
afterAll(async () => {
  await closeChromium();
  rmSync(top, { recursive: true, force: true });
});

async function succeed(cwd, ...command) {
  const outcome = await runProcess(command, { cwd, timeout: TIMEOUT });
  if (outcome.status !== 0) throw new Error(`${command.join(" ")}: ${outcome.stdout}${outcome.stderr}`);
  return outcome.stdout;
}

async function install(name, ...what) {
  const project = join(top, name);
  mkdirSync(project);
  for (const [file, contents] of Object.entries(FILES)) writeFileSync(join(project, file), contents);
  await succeed(project, "npm", "install", "--no-audit", "--no-fund", ...what);
  return project;
}

async function expectToRunUnderNode(project) {
  expect(await succeed(project, "npx", "--offline", "clause", "hello.erl")).toBe("Hello\n");
  await succeed(project, "npx", "--offline", "clause", "build", "hello.erl");
  expect(await underNodeWasi("built", join(project, "hello.wasm")).run([])).toEqual(success("Hello\n"));
  expect(await succeed(project, process.env.CLAUSE_NODE ?? process.execPath, "main.js")).toBe(`${RESULT}\n`);
}

const resultAt = (url) =>
  withPage("/", async (tab) => {
    await tab.goto(url);
    await tab.locator("title").waitFor({ state: "attached", timeout: TIMEOUT });
    return tab.title();
  });

const resultOf = (root, path) => withSite(root, {}, (origin) => resultAt(origin + path));

describe("from the tarball", () => {
  let project;
  beforeAll(async () => {
    await succeed(inProject("."), "npm", "pack", "--ignore-scripts", "--pack-destination", top);
    project = await install("packed", "--offline", join(top, readdirSync(top)[0]));
  });

  test("the command and the API run under Node", () => expectToRunUnderNode(project));

  test("a plain module script runs it", async () => {
    expect(await resultOf(project, "/plain.html")).toBe(RESULT);
  });

  const slow = FULL ? test : test.skip;

  slow.each(["nodenext", "preserve"])("the types hold with the module setting %s", async (module) => {
    const flags = ["--noEmit", "--strict", "--target", "es2022", "--module", module];
    expect(await succeed(project, tool("tsc"), ...flags, "typed.ts")).toBe("");
  });

  slow("Vite builds it", async () => {
    await succeed(project, tool("vite"), "build");
    expect(await resultOf(join(project, "dist"), "/index.html")).toBe(RESULT);
  });

  slow("Vite serves it", async () => {
    const vite = startProcess([tool("vite"), "--host", "127.0.0.1"], {
      cwd: project,
      env: { NO_COLOR: "1" },
    });
    try {
      let [printed, url] = [""];
      for await (const chunk of vite.stdout.iterator({ destroyOnReturn: false })) {
        if ((url = /http:\S+\//.exec((printed += chunk)))) break;
      }
      expect(await resultAt(url[0])).toBe(RESULT);
    } finally {
      vite.kill();
    }
  });

  slow("webpack builds it", async () => {
    const build = `require(${JSON.stringify(inProject("node_modules/webpack"))})(
      { mode: "production", entry: "./main.js", output: { path: ${JSON.stringify(join(project, "webpacked"))} } },
      (error, stats) => console.log(error ?? stats.toJson().errors))`;
    expect(await succeed(project, process.execPath, "--input-type=commonjs", "--eval", build)).toBe("[]\n");
    expect(await resultOf(project, "/webpack.html")).toBe(RESULT);
  });
});

(FULL ? test : test.skip)("an install from a git URL builds the latest commit", async () => {
  await expectToRunUnderNode(await install("cloned", `git+file://${inProject(".")}`));
});
