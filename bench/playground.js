// From an edit to its output in the playground, beside compile:file alone on OTP.
import { readFileSync } from "node:fs";
import { inProject } from "../tools/targets/paths.js";
import { buildPlayground, Playground } from "../tools/targets/playground.js";
import { figure, printRow } from "./table.js";

const DIRECTORY = inProject("bench/playground");
const EDITS = 30;
const LABEL_WIDTH = 28;

/** The median of the later half. */
const warm = (times) => times.slice(EDITS / 2).sort((one, other) => one - other)[Math.floor(EDITS / 4)];

async function compileTimes(otp) {
  const once = "{Time, {ok, _, _}} = timer:tc(compile, file, [inventory, [binary]]), erlang:display(Time)";
  const expression = `[begin ${once} end || _ <- lists:seq(1, ${EDITS})], halt().`;
  const { stdout } = await otp.run(["-noshell", "-eval", expression], { cwd: DIRECTORY, timeout: 600_000 });
  return stdout.match(/\d+/g).map((microseconds) => microseconds / 1000);
}

/** Runs in the page: the time from pressing Run until the output has its last line. */
function timeRun(lastLine) {
  const { document, MutationObserver } = globalThis;
  const output = document.getElementById("output");
  const start = performance.now();
  return new Promise((resolve) => {
    const observer = new MutationObserver(() => {
      if (!output.textContent.includes(lastLine)) return;
      observer.disconnect();
      resolve(performance.now() - start);
    });
    observer.observe(output, { childList: true });
    document.getElementById("run").click();
  });
}

async function editTimes() {
  buildPlayground();
  const source = readFileSync(`${DIRECTORY}/inventory.erl`, "utf8");
  const playground = await Playground.start();
  await playground.open({ "inventory.erl": source });
  const times = [];
  for (let edit = 1; edit <= EDITS; edit++) {
    await playground.replaceText(source.replace("EDITION, 0", `EDITION, ${edit}`));
    // At once, before the pause in typing after which the page would compile by itself.
    times.push(await playground.page.evaluate(timeRun, `edition ${edit}.`));
    await playground.page.waitForTimeout(400);
  }
  return times;
}

export async function printPlayground(otp) {
  const [reference, times] = [await compileTimes(otp), await editTimes()];
  printRow("playground, 100 lines", "OTP ms", ["chromium ms, ratio"], LABEL_WIDTH);
  for (const [label, pick] of [
    ["edit to output, first", (all) => all[0]],
    ["edit to output, warm", warm],
  ]) {
    const cell = figure(pick(times), 1, 9) + figure(pick(times) / pick(reference), 2, 7);
    printRow(label, figure(pick(reference), 1, 8), [cell], LABEL_WIDTH);
  }
}
