// An embedded system: a runtime on a platform that has only what its settings grant.
import { EmulatedTerminal } from "../runtime/emulated_terminal.js";
import { MemoryFiles } from "../runtime/memory_files.js";
import type { Platform } from "../runtime/platform.js";
import { type Assets, Runtime } from "../runtime/runtime.js";
import { textOutput } from "../runtime/text_output.js";
import type { Commands, Events, Settings } from "./protocol.js";
import { RemoteScreen } from "./remote_screen.js";

/** What differs between Node and a browser. */
export interface Host {
  /** As in os:type() = {unix, Name}. */
  name: string;
  assets(): Promise<Assets>;
  defer: Platform["defer"];
}

const SLICE_MILLISECONDS = 5;

export class Instance implements Commands {
  readonly #events: Events;
  #runtime: Runtime | undefined;
  #screen: RemoteScreen | undefined;
  #takeInput: ((chunk: Uint8Array | null) => void) | undefined;
  #isStopped = false;

  constructor(host: Host, settings: Settings, events: Events) {
    this.#events = events;
    this.#live(host, settings).then(
      (status) => events.ended(status),
      (error: unknown) => {
        const { name, message } = error instanceof Error ? error : new Error(String(error));
        events.failed(name, message);
      },
    );
  }

  post(address: Uint8Array, payload: Uint8Array): void {
    this.#runtime?.post(address, payload);
  }

  input(chunk: Uint8Array | null): void {
    this.#takeInput?.(chunk);
  }

  type(keys: string): void {
    this.#screen?.type(keys);
  }

  resize(cols: number, rows: number): void {
    this.#screen?.resize(cols, rows);
  }

  stop(): void {
    this.#isStopped = true;
    // A registered function may ask for this while Erlang code is calling it.
    queueMicrotask(() => this.#runtime?.halt(0));
  }

  async #live(host: Host, settings: Settings): Promise<number> {
    const platform = this.#platform(host, settings);
    const args = [...(settings.terminal ? [] : ["-noshell"]), "-s", "clause_js", "start", ...settings.flags];
    this.#runtime = await Runtime.start(await host.assets(), platform, args);
    if (this.#isStopped) this.stop();
    return this.#runtime.exited;
  }

  #platform(host: Host, { files, environment, terminal }: Settings): Platform {
    const events = this.#events;
    const plain: Platform = {
      files: new MemoryFiles(files),
      environment,
      stdout: textOutput((text) => events.output("stdout", text)),
      stderr: textOutput((text) => events.output("stderr", text)),
      sliceMilliseconds: SLICE_MILLISECONDS,
      openStdin: () => this.#input(),
      describeSystem: () => ({ name: host.name, version: [0, 0, 0], processors: 1, processId: 1 }),
      defer: host.defer,
      receive: (channel, bytes) => events.message(channel, bytes),
    };
    if (!terminal) return plain;
    this.#screen = new RemoteScreen(terminal.cols, terminal.rows, (text) => events.output("terminal", text));
    const { parts } = new EmulatedTerminal(this.#screen, (status) => this.#runtime?.halt(status));
    return {
      ...plain,
      ...parts,
      stderr: terminal.showsErrors ? parts.stderr : plain.stderr,
      environment: { ...EmulatedTerminal.environment, ...environment },
    };
  }

  async *#input(): AsyncIterable<Uint8Array> {
    for (;;) {
      const chunk = await new Promise<Uint8Array | null>((resolve) => {
        this.#takeInput = resolve;
        this.#events.wantsInput();
      });
      if (!chunk) return;
      yield chunk;
    }
  }
}
