// One run of a project at a time, from compiling it to the end of its last process.
import { atom, CompileError, type Diagnostic, ExitError, type RunResult } from "clause-erlang";
import { messageOf } from "../dom.js";
import type { Output } from "../views/output.js";
import { isModule, type SourceFile } from "../work/project.js";
import { type Builder, diagnosticsOf, isError } from "./builder.js";
import { entryOf } from "./entry.js";
import type { System } from "./system.js";

export interface RunState {
  /** "alive" is after `main` has returned, while processes that it started go on. */
  phase: "idle" | "running" | "alive" | "succeeded" | "failed" | "stopped";
  text: string;
}

export interface RunnerEvents {
  changed(state: RunState): void;
  diagnosed(diagnostics: Diagnostic[]): void;
}

export const isStoppable = ({ phase }: RunState) => phase === "running" || phase === "alive";

/** How long the processes that `main` leaves get to end, before the program counts as still alive. */
const GRACE_MILLISECONDS = 100;

function since(start: number): string {
  const elapsed = performance.now() - start;
  return elapsed < 1000 ? `${elapsed.toFixed(0)} ms` : `${(elapsed / 1000).toFixed(1)} s`;
}

export class Runner {
  readonly #system: System;
  readonly #builder: Builder;
  readonly #output: Output;
  readonly #events: RunnerEvents;
  #current: AbortController | undefined;

  constructor(system: System, builder: Builder, output: Output, events: RunnerEvents) {
    this.#system = system;
    this.#builder = builder;
    this.#output = output;
    this.#events = events;
  }

  /** Takes the place of the run before it. `shown` is the name of the file in the editor. */
  async run(files: SourceFile[], shown: string): Promise<void> {
    this.reset();
    const { signal } = (this.#current = new AbortController());
    this.#events.changed({ phase: "running", text: "Running…" });
    const state = await this.#execute(files, shown, signal).catch((error: unknown) =>
      this.#failure(error, signal),
    );
    if (!signal.aborted) this.#end(state);
  }

  stop(): void {
    if (!this.#current) return;
    this.#end({ phase: "stopped", text: "Stopped" });
    // If there is no system, the run has said why.
    this.#system.restartIfStuck().catch(() => undefined);
  }

  /** Ends any run, and clears its output. */
  reset(): void {
    this.#end({ phase: "idle", text: "" });
    this.#output.clear();
  }

  #end(state: RunState): void {
    this.#current?.abort();
    this.#current = undefined;
    this.#output.closeInput();
    this.#events.changed(state);
  }

  async #execute(files: SourceFile[], shown: string, signal: AbortSignal): Promise<RunState> {
    const vm = await this.#system.withHelper("playground_run");
    const start = performance.now();
    const entry = entryOf(files, shown);
    const script = entry.kind === "script" ? entry.file : undefined;
    const { diagnostics } = await this.#builder.build(files, "load", script?.name);
    signal.throwIfAborted();
    if (diagnostics.some(isError)) return this.#refuse(diagnostics);
    if (entry.kind === "none") {
      this.#output.note("There is no main/1 and there are no tests. The modules are loaded.");
      return { phase: "succeeded", text: "Loaded" };
    }

    const stdout = (text: string) => {
      if (!signal.aborted) this.#output.write(text);
    };
    const options = { signal, stdout, stdin: this.#output.openInput() };
    if (entry.kind === "tests") {
      const args = [files.filter(isModule).map((file) => atom(this.#builder.moduleOf(vm, file)))];
      const { exitCode } = await vm.run({ module: "playground_run", function: "test", args }, options);
      return exitCode === 0
        ? { phase: "succeeded", text: `Tests passed in ${since(start)}` }
        : { phase: "failed", text: "Tests failed" };
    }

    let result: RunResult;
    try {
      const program = script?.text ?? { module: this.#builder.moduleOf(vm, entry.file) };
      result = await vm.run(program, { ...options, file: entry.file.name, keepAlive: true });
    } catch (error) {
      if (!(error instanceof CompileError) || signal.aborted) throw error;
      return this.#refuse([...diagnostics, ...diagnosticsOf(error)]);
    }
    const took = since(start);
    if (result.error) return { phase: "failed", text: "Crashed" };
    if (result.exitCode !== 0) return { phase: "failed", text: `Exit status ${result.exitCode}` };
    if (!(await vm.call<boolean>("playground_run", "await_end", [GRACE_MILLISECONDS], { signal }))) {
      this.#events.changed({ phase: "alive", text: "Processes are running" });
      await vm.call("playground_run", "await_end", [atom("infinity")], { signal });
    }
    return { phase: "succeeded", text: `Finished in ${took}` };
  }

  #refuse(diagnostics: Diagnostic[]): RunState {
    this.#events.diagnosed(diagnostics);
    for (const { file, line, column, message } of diagnostics.filter(isError))
      this.#output.write(`${[file, line, column].filter(Boolean).join(":")}: ${message}\n`, "error");
    return { phase: "failed", text: "Did not compile" };
  }

  #failure(error: unknown, signal: AbortSignal): RunState {
    if (error instanceof ExitError) return { phase: "stopped", text: "Erlang has ended" };
    if (!signal.aborted) this.#output.write(`${messageOf(error)}\n`, "error");
    return { phase: "failed", text: "Could not run" };
  }
}
