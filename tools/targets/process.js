import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { text } from "node:stream/consumers";

/** Settings of the developer's that would change what Erlang programs do. */
const UNSET = { ERL_FLAGS: undefined, ERL_AFLAGS: undefined, ERL_ZFLAGS: undefined, ERL_LIBS: undefined };

/** Starts a program with its three standard streams piped. It is killed after `timeout` milliseconds. */
export function startProcess([command, ...args], { cwd = process.cwd(), env, timeout } = {}) {
  const child = spawn(command, args, {
    cwd,
    env: { ...process.env, ...UNSET, LC_ALL: "C.UTF-8", PWD: cwd, ...env },
    timeout,
    killSignal: "SIGKILL",
  });
  // A program may end without reading its input.
  child.stdin.on("error", () => {});
  return child;
}

/** Gives the output of a started program, and as `status` its exit status or the signal that ended it. */
export async function outcomeOf(child) {
  const [stdout, stderr, [code, signal]] = await Promise.all([
    text(child.stdout),
    text(child.stderr),
    once(child, "close"),
  ]);
  return { status: code ?? signal, stdout, stderr };
}

export function runProcess(commandLine, { input, ...options } = {}) {
  const child = startProcess(commandLine, options);
  child.stdin.end(input);
  return outcomeOf(child);
}

export function residentBytes(pid) {
  return 1024 * Number(/^VmRSS:\s*(\d+)/m.exec(readFileSync(`/proc/${pid}/status`, "utf8"))[1]);
}
