import { start } from "../dist/js/browser/index.js";

const [source, run, stop, status, output] = ["source", "run", "stop", "status", "output"].map((id) =>
  document.getElementById(id),
);
const print = (text) => output.append(text);

run.onclick = async () => {
  output.replaceChildren();
  status.value = "Running";
  run.disabled = true;
  try {
    const files = { "main.erl": source.value };
    const runtime = await start(["main.erl"], { files, stdout: print, stderr: print });
    stop.onclick = () => runtime.halt(130);
    stop.disabled = false;
    status.value = `Exit status ${await runtime.exited}`;
  } catch (error) {
    status.value = String(error);
  }
  run.disabled = false;
  stop.disabled = true;
};
