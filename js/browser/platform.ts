// A page or a Worker. Erlang code gets only what the options hand over.
import { callbackSink } from "../api/streams.js";
import type { Data } from "../instance/protocol.js";
import { toBytes } from "../runtime/memory.js";
import { MemoryFiles } from "../runtime/memory_files.js";
import type { OutputStream, Platform } from "../runtime/platform.js";
import { textOutput } from "../runtime/text_output.js";

export interface BrowserOptions {
  /** Receives output as text, in whatever pieces it is written. It is dropped by default. */
  stdout?: (text: string) => void;
  stderr?: (text: string) => void;
  /** All the input at once, or its pieces as they come. Empty by default. */
  stdin?: Data | AsyncIterable<Data>;
  /** The contents of files, by path. The current directory is "/". */
  files?: Readonly<Record<string, Data>>;
  environment?: Readonly<Record<string, string>>;
}

function output(receive: (text: string) => void = () => undefined): OutputStream {
  const sink = callbackSink(receive);
  return textOutput((text) => sink.write(text));
}

async function* chunksOf(input: Data | AsyncIterable<Data>): AsyncIterable<Uint8Array> {
  if (typeof input === "string" || ArrayBuffer.isView(input)) yield toBytes(input);
  else for await (const chunk of input) yield toBytes(chunk);
}

let channel: MessageChannel | undefined;
const tasks: (() => void)[] = [];

/** A message is the one kind of task that every browser runs without a minimum delay. */
export function defer(task: () => void): void {
  channel ??= new MessageChannel();
  channel.port1.onmessage ??= () => tasks.shift()?.();
  tasks.push(task);
  channel.port2.postMessage(null);
}

export function browserPlatform(options: BrowserOptions): Platform {
  return {
    files: new MemoryFiles(options.files),
    environment: options.environment ?? {},
    stdout: output(options.stdout),
    stderr: output(options.stderr),
    sliceMilliseconds: 5,
    openStdin: () => chunksOf(options.stdin ?? ""),
    describeSystem: () => ({ name: "browser", version: [0, 0, 0], processors: 1, processId: 1 }),
    defer,
  };
}
