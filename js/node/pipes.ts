// Pipes. Those of child_process are sockets, which a program cannot open as /dev/stdout, and one of them cannot
// be both its output and its standard error. So these are named pipes, whose names are gone at once.
import { childProcess, fs, os } from "./builtins.js";

export interface Pipe {
  reading: number;
  writing: number;
}

/** It takes a program to make them, so several are made at a time. */
const BATCH = 8;

const spares: Pipe[] = [];

function openEnds(path: string): Pipe {
  // Opening either end waits until the other is open, and this is both.
  const both = fs.openSync(path, "r+");
  try {
    return { reading: fs.openSync(path, "r"), writing: fs.openSync(path, fs.constants.O_WRONLY) };
  } finally {
    fs.closeSync(both);
  }
}

function makeSpares(): void {
  const directory = fs.mkdtempSync(`${os().tmpdir()}/clause-`);
  try {
    const paths = Array.from({ length: BATCH }, (_, index) => `${directory}/${index}`);
    // Without an environment, it is looked for where the system keeps its own programs.
    const { error } = childProcess().spawnSync("mkfifo", ["--", ...paths], { env: {}, stdio: "ignore" });
    if (error) throw error;
    for (const path of paths) spares.push(openEnds(path));
  } finally {
    fs.rmSync(directory, { recursive: true });
  }
}

export function openPipes(count: number): Pipe[] {
  if (spares.length < count) makeSpares();
  return spares.splice(0, count);
}

export function closeSparePipes(): void {
  for (const { reading, writing } of spares.splice(0)) {
    fs.closeSync(reading);
    fs.closeSync(writing);
  }
}
