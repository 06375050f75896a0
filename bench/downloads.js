// What a page downloads until a small program is done, and the memory that it has by then.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { compileChanged } from "../tools/targets/erlc.js";
import { downloadSize, runFetching } from "../tools/targets/fetching.js";
import { inProject } from "../tools/targets/paths.js";
import { figure, printRow, reportFailure } from "./table.js";

const DIRECTORY = inProject("build/bench/downloads");

export async function printDownloads() {
  const hello = inProject("examples/hello.erl");
  compileChanged([hello, inProject("tests_wasm/fixtures/fetching.erl")], DIRECTORY);
  const files = {
    "hello.erl": readFileSync(hello),
    "hello.beam": readFileSync(join(DIRECTORY, "hello.beam")),
    "fetching.beam": readFileSync(join(DIRECTORY, "fetching.beam")),
  };
  printRow("in a page", "", ["download, brotli, KB", "linear memory, MB"]);
  for (const [label, args] of [
    ["hello.beam", ["hello.beam"]],
    ["a gen_server", ["fetching.beam", "server"]],
    ["hello.erl", ["hello.erl"]],
  ]) {
    const outcome = await runFetching(args, { files });
    if (outcome.status !== 0) reportFailure({ name: "a page" }, label, outcome);
    printRow(label, "", [
      figure(downloadSize(outcome.fetched) / 1e3, 0, 9),
      figure(outcome.memoryBytes / 1e6, 1, 9),
    ]);
  }
}
