import type { Screen } from "../runtime/emulated_terminal.js";

/** Stands for the embedder's terminal, which may be on another thread. It has one listener of each kind. */
export class RemoteScreen implements Screen {
  #onData: ((text: string) => void) | undefined;
  #onResize: (() => void) | undefined;

  constructor(
    public cols: number,
    public rows: number,
    readonly write: (text: string) => void,
  ) {}

  onData(listener: (text: string) => void) {
    this.#onData = listener;
    return { dispose: () => (this.#onData = undefined) };
  }

  onResize(listener: () => void) {
    this.#onResize = listener;
    return { dispose: () => (this.#onResize = undefined) };
  }

  type(keys: string): void {
    this.#onData?.(keys);
  }

  resize(cols: number, rows: number): void {
    [this.cols, this.rows] = [cols, rows];
    this.#onResize?.();
  }
}
