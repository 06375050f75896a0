// What the playground and the embed have in common: an editor, a system, and running the one on the other.
import { type Diagnostic, ExitError, type Screen } from "clause-erlang";
import { addRunKeys, byId, messageOf } from "./dom.js";
import { Editor } from "./editor/editor.js";
import { type Build, Builder } from "./system/builder.js";
import { isStoppable, Runner } from "./system/runner.js";
import { System } from "./system/system.js";
import type { Linker } from "./views/locations.js";
import { Output } from "./views/output.js";
import type { SourceFile } from "./work/project.js";

const TYPING_PAUSE_MILLISECONDS = 250;

export interface WorkbenchEvents {
  edited?(): void;
  moved?(): void;
  /** A place in the source is about to be shown. */
  revealing?(): void;
  running?(): void;
  diagnosed?(diagnostics: Diagnostic[]): void;
  built?(build: Build): void;
  ended?(reason: string): void;
}

export class Workbench {
  readonly system: System;
  readonly editor: Editor;
  readonly output: Output;
  readonly linker: Linker;

  readonly #events: WorkbenchEvents;
  readonly #builder: Builder;
  readonly #runner: Runner;
  /** Loading runs `on_load` functions, so it waits until the user wants the code, and in a link for Run. */
  #loading: "forbidden" | "unwanted" | "live" = "unwanted";
  #pause: ReturnType<typeof setTimeout> | undefined;
  #edits = 0;

  constructor(events: WorkbenchEvents, terminal?: Screen) {
    this.#events = events;
    this.linker = {
      has: (file) => this.editor.names.includes(file),
      reveal: (location) => {
        events.revealing?.();
        this.editor.reveal(location);
      },
    };
    this.output = new Output(this.linker);
    this.system = new System({
      ...(terminal && { terminal }),
      print: (text) => this.output.write(text, "error"),
      ended: (reason) => {
        if (this.#loading === "live") this.#loading = "unwanted";
        this.output.note(`${reason}. A fresh system takes its place.`);
        events.ended?.(reason);
        this.#refreshSoon();
      },
    });
    this.editor = new Editor(byId("editor", HTMLElement), this.system, {
      edited: () => {
        this.#refreshSoon();
        events.edited?.();
      },
      moved: () => events.moved?.(),
    });
    this.#builder = new Builder(this.system);

    const [run, stop] = [byId("run", HTMLButtonElement), byId("stop", HTMLButtonElement)];
    const status = byId("status", HTMLOutputElement);
    this.#runner = new Runner(this.system, this.#builder, this.output, {
      changed: (state) => {
        status.value = state.text;
        status.dataset.phase = state.phase;
        if (document.activeElement === stop && !isStoppable(state)) run.focus();
        stop.disabled = !isStoppable(state);
      },
      diagnosed: (diagnostics) => this.#diagnose(diagnostics),
    });
    run.onclick = () => this.run();
    stop.onclick = () => this.#runner.stop();
    addRunKeys(
      () => this.run(),
      () => this.#runner.stop(),
    );
  }

  get mayLoad(): boolean {
    return this.#loading !== "forbidden";
  }

  open(files: SourceFile[], isShared: boolean): void {
    this.#runner.reset();
    this.#loading = isShared ? "forbidden" : "unwanted";
    this.editor.open(files);
    this.#diagnose([]);
    void this.refresh();
  }

  run(): void {
    this.#loading = "live";
    this.#events.running?.();
    // The run goes first. A module that it has held in its old version can be loaded after it.
    void this.#runner.run(this.editor.files, this.editor.current).then(() => this.#refreshSoon());
    this.#refreshSoon();
  }

  /** From now on, modules are loaded as they are edited. */
  async goLive(): Promise<void> {
    if (this.#loading !== "unwanted") return;
    this.#loading = "live";
    await this.refresh();
  }

  /** Checks what has changed, and loads it if the project is live. */
  async refresh(): Promise<void> {
    clearTimeout(this.#pause);
    const edits = ++this.#edits;
    try {
      const build = await this.#builder.build(
        this.editor.files,
        this.#loading === "live" ? "reload" : "check",
      );
      if (edits === this.#edits) this.#diagnose(build.diagnostics);
      this.#events.built?.(build);
    } catch (error) {
      if (!(error instanceof ExitError)) this.output.write(`${messageOf(error)}\n`, "error");
    }
  }

  #refreshSoon(): void {
    this.#edits++;
    clearTimeout(this.#pause);
    this.#pause = setTimeout(() => void this.refresh(), TYPING_PAUSE_MILLISECONDS);
  }

  #diagnose(diagnostics: Diagnostic[]): void {
    // Each module that includes a header reports its faults.
    const distinct = [...new Map(diagnostics.map((one) => [JSON.stringify(one), one])).values()];
    this.editor.mark(distinct);
    this.#events.diagnosed?.(distinct);
  }
}
