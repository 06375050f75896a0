// Every artifact carries the licence notices of what is in it. That of the playground is tested with its site.
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { commandTarget, native, node, underNodeWasi } from "../tools/targets/index.js";
import { inProject } from "../tools/targets/paths.js";
import { COMMANDS, inDirectory, readBeam, run, success, TIMEOUT } from "./support/harness.js";

const HOLDERS = [
  "Ericsson AB",
  "Robert Virding",
  "Mark Adler",
  "Philip Hazel",
  "Zoltan Herczeg",
  "Yann Collet",
  "Meta Platforms",
  "Colin Plumb",
  "The fast_float authors",
  "Daan Leijen",
  "Rich Felker",
  "Nuxi",
  "Emscripten authors",
];
const TERMS = ["END OF TERMS AND CONDITIONS", "LLVM Exceptions", "GCC RUNTIME LIBRARY EXCEPTION"];
const notices = readFileSync(inProject("dist/web/NOTICES.txt"), "utf8");

test("they name the holders, and every library whose source the build fetches", () => {
  expect([...HOLDERS, ...TERMS].filter((text) => !notices.includes(text))).toEqual([]);
  const fetched = readdirSync(inProject("cmake"))
    .filter((name) => name.endsWith(".cmake"))
    .flatMap(
      (name) =>
        readFileSync(inProject("cmake", name), "utf8").match(/(?<=clause_source_of\()[a-z][\w-]*/g) ?? [],
    );
  const titles = notices.match(/^======== .* ========$/gm).join();
  expect(fetched.filter((name) => !titles.includes(name))).toEqual(["googletest"]);
});

test.concurrent.each(COMMANDS)("`clause licenses` prints them on $name", async (target) => {
  expect(await run(target, ["licenses"])).toEqual(success(notices));
});

test.concurrent.each([
  ["native", native, (file) => commandTarget("built", "native", [file])],
  ["wasi", node, (file) => underNodeWasi("built", file)],
])("a program built for %s has them", (target, builder, asTarget) =>
  inDirectory({ "script.beam": readBeam("script") }, async (cwd) => {
    const build = ["build", "script.beam", "--target", target, "-o", "program"];
    expect(await builder.run(build, { cwd, timeout: TIMEOUT })).toEqual(success(""));
    const env = { ERL_FLAGS: "-s clause_command licenses" };
    expect(await asTarget(join(cwd, "program")).run([], { cwd, env, timeout: TIMEOUT })).toEqual(
      success(notices),
    );
  }),
);

test("the npm package has them in a file that no page fetches", async () => {
  const listing = execFileSync("npm", ["pack", "--dry-run", "--json", "--ignore-scripts"], {
    cwd: inProject(),
    stdio: "pipe",
  });
  const paths = JSON.parse(listing)[0].files.map(({ path }) => path);
  expect(paths).toEqual(expect.arrayContaining(["dist/web/NOTICES.txt"]));
  expect(readFileSync(inProject("dist/js/runtime/assets.js"), "utf8")).not.toContain("NOTICES");
  const isPacked = [
    "-noshell",
    "-eval",
    'io:write(filelib:is_file("/otp/lib/clause/priv/NOTICES.txt")), halt().',
  ];
  expect(await run(node, isPacked)).toEqual(success("false"));
});
