// The Erlang system of a page. It runs in a Worker, starts on first use, and is replaced when it ends.
import { Clause, ExitError, type Screen, text, type Value } from "clause-erlang";
import type { Library, Signature } from "../editor/completion.js";

const HELPERS = import.meta.glob<string>("../erlang/*.erl", {
  query: "?raw",
  import: "default",
  eager: true,
});
const MEMORY_LIMIT = 1 << 30;
/** How long a system may take to answer after Stop, before it is taken to be stuck in one long builtin. */
const PATIENCE_MILLISECONDS = 10_000;

export interface SystemOptions {
  terminal?: Screen;
  /** Gets standard error, and without a terminal what is written to `user`. */
  print(text: string): void;
  /** The instance has ended, for that reason. The next use starts another. */
  ended(reason: string): void;
}

function describeExit(status: number): string {
  return status === 70 ? "Erlang reached a system limit (status 70)" : `Erlang halted with status ${status}`;
}

export class System implements Library {
  readonly #options: SystemOptions;
  #instance: Promise<Clause> | undefined;
  #helpers = new Map<string, Promise<unknown>>();
  #modules: Promise<string[]> | undefined;
  #reasonToEnd: string | undefined;

  constructor(options: SystemOptions) {
    this.#options = options;
  }

  instance(): Promise<Clause> {
    return (this.#instance ??= this.#start());
  }

  /** Calls a module of ../erlang, which is compiled when it is first needed. Its answer is JSON. */
  async ask<Answer>(module: string, name: string, args: Value[] = []): Promise<Answer> {
    const vm = await this.withHelper(module);
    return JSON.parse(text(await vm.call(module, name, args))) as Answer;
  }

  async withHelper(module: string): Promise<Clause> {
    const vm = await this.instance();
    if (!this.#helpers.has(module)) {
      const loading = vm.load(HELPERS[`../erlang/${module}.erl`] ?? "");
      this.#helpers.set(module, loading);
      loading.catch(() => this.#helpers.delete(module));
    }
    await this.#helpers.get(module);
    return vm;
  }

  modules(): Promise<string[]> {
    return (this.#modules ??= this.ask<string[]>("playground_library", "modules").catch((error: unknown) => {
      this.#modules = undefined;
      throw error;
    }));
  }

  exportsOf(module: string, isImported: boolean): Promise<Signature[]> {
    return this.ask("playground_library", "exports", [module, isImported]);
  }

  async restart(reason: string): Promise<void> {
    const vm = await this.instance();
    this.#reasonToEnd = reason;
    await vm.dispose();
  }

  async restartIfStuck(): Promise<void> {
    const vm = await this.instance();
    await vm
      .call("erlang", "self", [], { timeLimit: PATIENCE_MILLISECONDS })
      .catch(async (error: unknown) => {
        if (!(error instanceof ExitError)) await this.restart("Erlang did not answer");
      });
  }

  async #start(): Promise<Clause> {
    const { terminal } = this.#options;
    const print = (printed: string) => this.#options.print(printed);
    try {
      const vm = await Clause.start({
        worker: true,
        memoryLimit: MEMORY_LIMIT,
        environment: { LANG: "C.UTF-8" },
        stderr: print,
        ...(terminal ? { terminal } : { stdout: print }),
      });
      void vm.exited.then(describeExit, String).then((reason) => this.#forget(reason));
      return vm;
    } catch (error) {
      this.#instance = undefined;
      throw error;
    }
  }

  #forget(reason: string): void {
    this.#instance = undefined;
    this.#helpers = new Map();
    this.#options.ended(this.#reasonToEnd ?? reason);
    this.#reasonToEnd = undefined;
  }
}
