// Writes tools/boot_functions.txt, from the calls that boot_work.erl leads to, started in each of the usual ways:
//
//     ./dev exec node tools/list_boot_functions.js
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Clause } from "../dist/js/node/index.js";
import { compileChanged } from "./targets/erlc.js";
import { readAsset, runFetching } from "./targets/fetching.js";
import { node } from "./targets/index.js";
import { inProject } from "./targets/paths.js";

const COUNTING = "--tier=counting";
const SCRIPT = [COUNTING, "boot_work.beam"];
const WORDS_PER_LINE = 6;

/** Only the fillings of outlines come, as what is absent cannot be counted. */
function nearlyOffline(name) {
  if (/^(clause|boot|general|language|network|system)\./.test(name)) return readAsset(name);
  throw new Error("offline");
}

async function throughApi(beam, options) {
  const vm = await Clause.start({ flags: [COUNTING], stdout() {}, stderr() {}, ...options });
  await vm.load(beam);
  await vm.call("boot_work", "work");
  const called = await vm.call("boot_work", "called", [], { strings: true });
  await vm.dispose();
  return called;
}

const cwd = mkdtempSync(join(tmpdir(), "clause-"));
compileChanged([inProject("tools/boot_work.erl")], cwd);
const beam = readFileSync(join(cwd, "boot_work.beam"));
const outputs = [
  (await node.run(SCRIPT, { cwd, input: "line\n" })).stdout,
  (await runFetching(SCRIPT, { files: { "boot_work.beam": beam } })).stdout,
  (await runFetching([...SCRIPT, "offline"], { files: { "boot_work.beam": beam }, load: nearlyOffline }))
    .stdout,
  // An accelerator may decline, and OTP's own code must then be at hand.
  (await node.run(["--no-accelerators", ...SCRIPT], { cwd, input: "line\n" })).stdout,
  await throughApi(beam, {}),
  await throughApi(beam, { memoryLimit: 2 ** 28, stdin: "line\n" }),
];
rmSync(cwd, { recursive: true });

const isOfLibrary = (module) => module !== "boot_work";

function wordsAfter(label, output) {
  const words = output.match(new RegExp(`(?<=^${label} ).*`, "gm"));
  if (!words) throw new Error(`boot_work failed:\n${output}`);
  return new Set(words);
}

function linesOf(first, words) {
  const count = Math.ceil(words.length / WORDS_PER_LINE);
  return Array.from({ length: count }, () => [first, ...words.splice(0, WORDS_PER_LINE)].join(" "));
}

const loaded = outputs
  .map((output) => wordsAfter("loaded", output))
  .reduce((all, each) => all.intersection(each));
const called = outputs.map((output) => wordsAfter("called", output)).reduce((all, each) => all.union(each));
const modules = [...new Set([...called].map((call) => call.split(" ")[0]))].filter(isOfLibrary).sort();
const functionsOf = (module) =>
  [...called].filter((call) => call.startsWith(`${module} `)).map((call) => call.slice(module.length + 1));
const lines = [
  "# The modules that every boot loads, and the functions that small programs lead to. These are kept in outlines,",
  "# and decoded ahead for a warm start. tools/list_boot_functions.js writes this.",
  ...linesOf("#loaded", [...loaded].filter(isOfLibrary).sort()),
  ...modules.flatMap((module) => linesOf(module, functionsOf(module).sort())),
];
writeFileSync(inProject("tools/boot_functions.txt"), `${lines.join("\n")}\n`);
