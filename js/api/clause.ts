/// <reference lib="esnext.disposable" preserve="true" />
// The API. Each platform's index.ts derives `Clause` from this class, and so gives it its `start`.
import type { Data, Launcher } from "../instance/protocol.js";
import { atom, type Pid, type Term, type Value } from "../terms/values.js";
import { check, compile, type CompileResult, evaluate, load, type LoadResult } from "./code.js";
import { Connection } from "./connection.js";
import { type Driver, Drivers } from "./drivers.js";
import type { Diagnostic } from "./errors.js";
import { Files } from "./files.js";
import { Invocations } from "./invocations.js";
import { watchLimits } from "./limits.js";
import { type NifLibrary, Nifs } from "./nifs.js";
import type {
  CallOptions,
  CompileOptions,
  EvalOptions,
  HostFunction,
  ProcessOptions,
  RunOptions,
  StartOptions,
} from "./options.js";
import { Process } from "./process.js";
import { type EntryPoint, type Outputs, run, type RunResult } from "./program.js";
import { ProgramLoader } from "./program_loader.js";
import { toSettings } from "./settings.js";
import { callbackSink, consoleSink, InputReader } from "./streams.js";

/** A process, or the name that it is registered under. */
export type Destination = Pid | string;

export interface Server {
  /** gen_server:call, which waits for as long as the time limit allows. */
  call<Reply = Term>(request: Value, options?: CallOptions): Promise<Reply>;
  /** gen_server:cast. It keeps its place among other casts and sends. */
  cast(request: Value): Promise<void>;
}

const SENDER = atom("sender");

const destinationTerm = (to: Destination) => (typeof to === "string" ? atom(to) : to);

export abstract class ClauseBase {
  readonly fs: Files;
  /** Gives the status when Erlang halts, or 0 after `dispose`. Rejects on an internal error. */
  readonly exited: Promise<number>;

  readonly #connection: Connection;
  readonly #outputs: Outputs;
  readonly #loader: ProgramLoader;
  readonly #invocations: Invocations;
  readonly #drivers: Drivers;
  readonly #nifs: Nifs;

  protected constructor(launch: Launcher, toUrl: (place: string) => URL, options: StartOptions) {
    const { stdout, stderr, terminal, timeLimit, strings = false } = options;
    options.signal?.throwIfAborted();
    const input = new InputReader(options.stdin);
    const sinks = {
      stdout: stdout ? callbackSink(stdout) : consoleSink("log"),
      stderr: stderr ? callbackSink(stderr) : consoleSink("error"),
      terminal: callbackSink((text) => terminal?.write(text)),
    };
    const endInput = (error: unknown) => {
      sinks.stderr.write(`clause: standard input has failed: ${String(error)}\n`);
      return null;
    };
    const connection: Connection = new Connection(
      launch,
      toSettings(options, toUrl),
      {
        output: (stream, text) => sinks[stream].write(text),
        progress: (progress) => queueMicrotask(() => options.onProgress?.(progress)),
        wantsInput: () =>
          void input
            .read()
            .catch(endInput)
            .then((chunk) => connection.commands?.input(chunk)),
      },
      { timeLimit, strings },
    );
    const subscriptions = [
      terminal?.onData((keys) => connection.commands?.type(keys)),
      terminal?.onResize(() => connection.commands?.resize(terminal.cols, terminal.rows)),
    ];
    const release = () => {
      for (const subscription of subscriptions) subscription?.dispose();
      for (const sink of Object.values(sinks)) sink.flush();
      input.close();
      this.#drivers.closeAll();
    };
    connection.ended.then(release, release);

    this.#connection = connection;
    this.#outputs = sinks;
    this.#loader = new ProgramLoader(connection);
    this.#invocations = new Invocations(connection);
    this.#drivers = new Drivers(connection, this.#invocations);
    this.#nifs = new Nifs(this.#invocations);
    for (const [name, registered] of Object.entries(options.functions ?? {})) this.register(name, registered);
    this.fs = new Files(connection);
    this.exited = connection.ended;
  }

  protected async started({ signal, drivers = {}, nifs = {} }: StartOptions): Promise<this> {
    const abandon = () => this.dispose().catch(() => undefined);
    const release = watchLimits({ signal }, () => void abandon());
    try {
      await this.#connection.ready;
      for (const [name, driver] of Object.entries(drivers)) await this.registerDriver(name, driver);
      for (const [module, library] of Object.entries(nifs)) await this.registerNifs(module, library);
      return this;
    } catch (error) {
      await abandon();
      signal?.throwIfAborted();
      throw error;
    } finally {
      release();
    }
  }

  /**
   * Runs source, a .beam file or loaded code as escript would. When it returns, raises or calls halt/1, its
   * processes are killed and the instance goes on. Rejects with a CompileError.
   */
  run(program: Data | ArrayBuffer | EntryPoint, options: RunOptions = {}): Promise<RunResult> {
    return run(this.#connection, this.#outputs, this.#loader, program, options);
  }

  /** Loads source or a .beam file, as a new version if the module is loaded. Rejects with a CompileError. */
  load(code: Data | ArrayBuffer, options: CompileOptions = {}): Promise<LoadResult> {
    return load(this.#connection, code, options);
  }

  /** Compiles without loading. Rejects with a CompileError. */
  compile(source: string, options: CompileOptions = {}): Promise<CompileResult> {
    return compile(this.#connection, source, options);
  }

  /** The errors and warnings that `run` would find. It makes no code, and so is quicker than `compile`. */
  check(source: string, options: CompileOptions = {}): Promise<Diagnostic[]> {
    return check(this.#connection, source, options);
  }

  /** Calls a function in a new process. Rejects with an ErlangError if it raises or the process is killed. */
  call<Result = Term>(module: string, name: string, args: readonly Value[] = [], options: CallOptions = {}) {
    return this.#connection.request(module, name, args, options) as Promise<Result>;
  }

  /** Evaluates expressions in a new process, and gives the value of the last. */
  eval<Result = Term>(source: string, options: EvalOptions = {}): Promise<Result> {
    return evaluate(this.#connection, source, options) as Promise<Result>;
  }

  /** Messages arrive in the order of these calls. Rejects with `badarg` for a name that is not registered. */
  send(to: Destination, message: Value): Promise<void> {
    return this.#inOrder("clause_js", "send", [destinationTerm(to), message]);
  }

  /** Starts a process that JavaScript drives, by which it receives messages. */
  spawn(options: ProcessOptions = {}): Promise<Process> {
    return Process.start(this.#connection, options);
  }

  /** A gen_server, which need not run yet. */
  server(server: Destination): Server {
    const name = destinationTerm(server);
    return {
      call: (request, options) => this.call("gen_server", "call", [name, request, atom("infinity")], options),
      cast: (request) => this.#inOrder("gen_server", "cast", [name, request]),
    };
  }

  /** Lets Erlang code call `js:call(Name, Arguments)`. It replaces a function of the same name. */
  register(name: string, implementation: HostFunction): void {
    this.#invocations.functions.set(name, implementation);
  }

  /** Lets Erlang code call `open_port({spawn_driver, Name}, Options)`. Open ports keep the driver they have. */
  async registerDriver(name: string, driver: Driver): Promise<void> {
    const { registered } = this.#drivers;
    if (!/^[^ ]+$/.test(name)) throw new TypeError("The name of a driver must be one word");
    if (!registered.has(name) && !(await this.#configure("add_driver", [name])))
      throw new TypeError(`There is a driver named ${name} already`);
    registered.set(name, driver);
  }

  /** Gives the functions that `module` gets when it next calls load_nif, whatever path it names. */
  async registerNifs(module: string, library: NifLibrary): Promise<void> {
    await this.#configure("set_nifs", [atom(module), this.#nifs.add(library)]);
  }

  /** Ends the instance at once and frees all that it holds. Calls that are under way reject with an ExitError. */
  dispose(): Promise<void> {
    return this.#connection.dispose();
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.dispose();
  }

  #configure(name: string, args: Value[]): Promise<Term> {
    return this.#connection.request("clause_js_native", name, args, { timeLimit: Infinity });
  }

  /** It never waits, so it needs no limits; stopping it would kill the sender with the messages of others. */
  async #inOrder(module: string, name: string, args: Value[]): Promise<void> {
    await this.#connection.request(module, name, args, { process: SENDER, timeLimit: Infinity });
  }
}
