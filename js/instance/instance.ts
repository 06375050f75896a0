// An embedded system: a runtime on a platform that has only what its settings grant.
import { AssetError } from "../api/errors.js";
import { EmulatedTerminal } from "../runtime/emulated_terminal.js";
import type { FileSystem } from "../runtime/file_system.js";
import { MemoryFiles } from "../runtime/memory_files.js";
import type { Platform } from "../runtime/platform.js";
import { type Assets, Runtime } from "../runtime/runtime.js";
import { textOutput } from "../runtime/text_output.js";
import { Volume } from "../runtime/volume.js";
import { checkEngine, missingAsset } from "./asset_checks.js";
import { MountedFiles, type OpenMount } from "./mounted_files.js";
import type { Commands, Events, Mount, Settings } from "./protocol.js";
import { RemoteScreen } from "./remote_screen.js";

/** What differs between Node and a browser. */
export interface Host {
  /** As in os:type() = {unix, Name}. */
  name: string;
  assets(urls: Settings["assetUrls"], report: Events["progress"], stopped: AbortSignal): Assets;
  defer: Platform["defer"];
  programs?: Platform["programs"];
  openMount(mount: Mount, stopped: AbortSignal): Promise<OpenMount>;
}

const SLICE_MILLISECONDS = 5;

function commandLine({ terminal, memoryLimit, flags }: Settings): string[] {
  return [
    ...(terminal ? [] : ["-noshell"]),
    `--max-memory=${memoryLimit}`,
    ...["-s", "clause_js", "start"],
    ...flags,
  ];
}

/** One that fails does not keep the others from being saved. */
async function closeAll(mounts: OpenMount[]): Promise<void> {
  const closing = mounts.map(async (mount) => mount.close?.());
  await Promise.allSettled(closing);
  await Promise.all(closing);
}

export class Instance implements Commands {
  readonly #events: Events;
  #runtime: Runtime | undefined;
  #screen: RemoteScreen | undefined;
  #takeInput: ((chunk: Uint8Array | null) => void) | undefined;
  readonly #stopping = new AbortController();
  readonly #mounts: OpenMount[] = [];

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
    this.#stopping.abort();
    // A registered function may ask for this while Erlang code is calling it.
    queueMicrotask(() => this.#runtime?.halt(0));
  }

  async #live(host: Host, settings: Settings): Promise<number> {
    try {
      checkEngine();
      const { assetUrls } = settings;
      const assets = host.assets(
        assetUrls,
        (progress) => this.#events.progress(progress),
        this.#stopping.signal,
      );
      const platform = this.#platform(host, settings, await this.#openFiles(host, settings));
      this.#runtime = await Runtime.start(assets, platform, commandLine(settings)).catch((error: unknown) => {
        const hasOtherImports = error instanceof WebAssembly.LinkError || error instanceof TypeError;
        throw hasOtherImports
          ? missingAsset(assetUrls["clause.wasm"], "it is not of this version of Clause")
          : error;
      });
      if (this.#stopping.signal.aborted) this.stop();
      return await this.#runtime.exited;
    } finally {
      this.#stopping.abort();
      await closeAll(this.#mounts);
    }
  }

  async #openFiles(host: Host, { files, mounts, memoryLimit }: Settings): Promise<FileSystem> {
    const root = new MemoryFiles(files, new Volume(memoryLimit));
    const tree = new MountedFiles(root);
    for (const [point, mount] of Object.entries(mounts)) {
      const opened = await host.openMount({ quota: memoryLimit, ...mount }, this.#stopping.signal);
      this.#mounts.push(opened);
      tree.mount(point, opened.files, mount.readOnly ?? false);
    }
    return this.#mounts.length > 0 ? tree : root;
  }

  #platform(host: Host, settings: Settings, files: FileSystem): Platform {
    const { environment, terminal } = settings;
    if (settings.programs && !host.programs) throw new TypeError("Only Node can start programs");
    const events = this.#events;
    const plain: Platform = {
      files,
      ...(settings.programs && host.programs && { programs: host.programs }),
      environment,
      stdout: textOutput((text) => events.output("stdout", text)),
      stderr: textOutput((text) => events.output("stderr", text)),
      sliceMilliseconds: SLICE_MILLISECONDS,
      openStdin: () => this.#input(),
      describeSystem: () => ({ name: host.name, version: [0, 0, 0], processors: 1, processId: 1 }),
      defer: host.defer,
      receive: (channel, bytes) => events.message(channel, bytes),
      missAsset(name, reason) {
        const error = reason instanceof AssetError ? reason : missingAsset(settings.assetUrls[name], reason);
        events.missedAsset(error.message);
      },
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
