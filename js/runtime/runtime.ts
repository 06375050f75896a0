// One running Erlang system: an instance of clause.wasm, joined to a platform.
import { assetImports } from "./asset_loader.js";
import type { Assets } from "./assets.js";
import { Bridge, type BridgeExports } from "./bridge.js";
import { CodeInstaller } from "./code_installer.js";
import { Descriptors } from "./descriptors.js";
import { EventLoopDriver } from "./event_loop.js";
import { descriptorImports, pathImports } from "./file_imports.js";
import { type Address, Memory, toBytes } from "./memory.js";
import { Outbox } from "./outbox.js";
import type { Platform } from "./platform.js";
import { type ProgramExports, ProgramStreams } from "./program_imports.js";
import { StandardInput } from "./standard_input.js";
import { clockImports, systemImports } from "./system_imports.js";
import { ImmediateExit, wasiImports } from "./wasi_imports.js";

export type { Assets };

/** Defined in wasm_glue/web/exports.cpp. */
interface Exports extends BridgeExports, ProgramExports {
  memory: WebAssembly.Memory;
  __indirect_function_table: WebAssembly.Table;
  __stack_pointer: WebAssembly.Global;
  _initialize(): void;
  clause_boot(): void;
  clause_step(milliseconds: number): number;
  clause_report_input(descriptor: number): void;
  clause_report_room(descriptor: number): void;
  clause_report_signal(signal: number): void;
}

export class Runtime {
  /** Gives the exit status once all output has been delivered. Rejects on an internal error. */
  readonly exited: Promise<number>;

  readonly #platform: Platform;
  readonly #descriptors: Descriptors;
  readonly #driver: EventLoopDriver;
  readonly #programStreams = new ProgramStreams();
  readonly #bridge = new Bridge();
  #exports!: Exports;
  #installer!: CodeInstaller;
  #settle!: (outcome: Promise<number>) => void;
  #haltStatus: number | undefined;
  #steps = 0;
  #busyMilliseconds = 0;
  #stepStart = 0;

  /** Boots a system with the command line `args`. Erlang code starts to run after this has resolved. */
  static async start(assets: Assets, platform: Platform, args: readonly string[]): Promise<Runtime> {
    const runtime = new Runtime(platform);
    const [module, library] = await Promise.all([assets.module("clause.wasm"), assets.pack("boot.pack")]);
    const { exports } = await WebAssembly.instantiate(module, runtime.#imports(assets, library, args));
    runtime.#exports = exports as unknown as Exports;
    runtime.#installer = new CodeInstaller(
      runtime.#exports.memory,
      runtime.#exports.__indirect_function_table,
    );
    const { memory, __stack_pointer: stackTop } = runtime.#exports;
    if (assets.warmUp) assets.warmUp(new Uint8Array(memory.buffer, stackTop.value as number));
    else runtime.#exports._initialize();
    if (platform.receive) runtime.#exports.clause_open_bridge();
    if (platform.programs) runtime.#exports.clause_grant_programs();
    runtime.#notify(() => runtime.#exports.clause_boot());
    return runtime;
  }

  private constructor(platform: Platform) {
    this.#platform = platform;
    this.#descriptors = new Descriptors(new StandardInput(() => platform.openStdin()), platform);
    this.#driver = new EventLoopDriver(
      () => this.#step(),
      (task) => platform.defer(task),
    );
    this.exited = new Promise((resolve) => (this.#settle = resolve));
  }

  /** How often the scheduler has been run. It stands still while the system is idle. */
  get steps(): number {
    return this.#steps;
  }

  /** The size of the linear memory, which never shrinks. */
  get memoryBytes(): number {
    return this.#exports.memory.buffer.byteLength;
  }

  /** Ends the system without running any more Erlang code. */
  halt(status: number): void {
    this.#finish(() => status);
  }

  /** Has a message delivered at the start of the next step. See library/clause_js.erl. */
  post(address: Uint8Array, payload: Uint8Array): void {
    this.#bridge.post(address, payload);
    this.#driver.wake();
  }

  #step(): number {
    if (this.#bridge.hasPosted) this.#enter(() => this.#exports.clause_deliver_posted());
    this.#steps++;
    this.#stepStart = performance.now();
    const delay = this.#enter(() => this.#exports.clause_step(this.#platform.sliceMilliseconds));
    this.#busyMilliseconds += performance.now() - this.#stepStart;
    return this.#bridge.hasPosted ? 0 : (delay ?? Infinity);
  }

  /** Tells the core of something that it must then act on. */
  #notify(call: () => void): void {
    this.#enter(call);
    this.#driver.wake();
  }

  /** After an exception the state in linear memory is unknown, so the system ends. */
  #enter<T>(call: () => T): T | undefined {
    if (this.#driver.stopped) return undefined;
    try {
      const result = call();
      if (this.#haltStatus !== undefined) this.halt(this.#haltStatus);
      return result;
    } catch (error) {
      this.#finish(() => {
        if (error instanceof ImmediateExit) return error.status;
        throw error;
      });
      return undefined;
    }
  }

  #finish(outcome: () => number): void {
    if (this.#driver.stopped) return;
    this.#driver.stop();
    const release = async () => {
      this.#descriptors.closeAll();
      this.#programStreams.closeAll();
      await Promise.all([this.#platform.stdout.flush(), this.#platform.stderr.flush()]);
    };
    this.#settle(release().then(outcome));
  }

  #notifyWhen(ready: Promise<void>, call: () => void): void {
    void ready.then(() => this.#notify(call));
  }

  #installCode(wasm: BufferSource, count: number): number {
    try {
      return this.#installer.install(wasm, count);
    } catch (error) {
      const report = `clause: internal error: the engine refused compiled code: ${String(error)}\n`;
      this.#platform.stderr.write(toBytes(report));
      return 0;
    }
  }

  #imports(assets: Assets, library: Uint8Array, args: readonly string[]): WebAssembly.Imports {
    const platform = this.#platform;
    const memory = new Memory(() => this.#exports.memory);
    const outbox = new Outbox();
    const cpuMilliseconds = () =>
      platform.cpuMilliseconds?.() ?? this.#busyMilliseconds + performance.now() - this.#stepStart;
    const reportSignal = (signal: number) => this.#notify(() => this.#exports.clause_report_signal(signal));
    return {
      clause: {
        ...descriptorImports(this.#descriptors, memory),
        ...pathImports(platform.files, this.#descriptors, memory, outbox),
        ...clockImports(memory, cpuMilliseconds),
        ...systemImports(platform, memory, outbox, reportSignal),
        ...this.#programStreams.imports(platform.programs, memory, (call) =>
          this.#notify(() => call(this.#exports)),
        ),
        ...this.#bridge.imports(platform, memory, outbox),
        ...assetImports(assets, {
          memory,
          outbox,
          platform,
          exports: () => this.#exports,
          notify: (call) => this.#notify(call),
        }),
        arguments: () => outbox.offerList(args),
        library: () => outbox.offer(library),
        take_bytes: (destination: Address) => outbox.deliver(memory, destination),
        watch_input: (file: number) =>
          this.#notifyWhen(this.#descriptors.whenReadable(file), () =>
            this.#exports.clause_report_input(file),
          ),
        watch_room: (file: number) =>
          this.#notifyWhen(this.#descriptors.whenWritable(file), () =>
            this.#exports.clause_report_room(file),
          ),
        install_code: (wasm: Address, size: number, count: number) =>
          this.#installCode(memory.bytes(wasm, size), count),
        uninstall_code: (first: number, count: number) => this.#installer.uninstall(first, count),
        halted: (status: number) => (this.#haltStatus = status),
      },
      wasi_snapshot_preview1: wasiImports(memory, platform.stderr),
    };
  }
}
