// A terminal for a platform that has only a screen and keys, such as a page with xterm.js. It does what
// the kernel does for a real one: echo, the editing of a line, line ends, and the signals for ^C and resizing.
import { toBytes } from "./memory.js";
import type { Platform, TerminalMode } from "./platform.js";
import { textOutput } from "./text_output.js";

interface Subscription {
  dispose(): void;
}

/** A `Terminal` of xterm.js is one as it stands. It must understand xterm's control sequences. */
export interface Screen {
  readonly cols: number;
  readonly rows: number;
  write(text: string): void;
  /** The listener gets what is typed or pasted. */
  onData(listener: (text: string) => void): Subscription;
  onResize(listener: () => void): Subscription;
}

const INTERRUPT = "\x03";
const END_OF_INPUT = "\x04";
const ERASE_LINE = "\x15";
const ERASE = ["\x7f", "\b"];
/** What a shell reports of a program that SIGINT ended. */
const INTERRUPTED_STATUS = 130;

/** Control characters are echoed as in "^C". */
const shown = (key: string) => (key < " " ? `^${String.fromCharCode(key.charCodeAt(0) + 64)}` : key);

export class EmulatedTerminal {
  /** Without these variables, OTP takes it for a terminal that cannot move its cursor. */
  static readonly environment = { TERM: "xterm-256color" } as const;

  /** The parts of a platform that it stands for. */
  readonly parts: Required<Pick<Platform, "stdout" | "stderr" | "terminals" | "signals" | "openStdin">>;

  readonly #screen: Screen;
  readonly #kill: (status: number) => void;
  readonly #handlers = new Map<string, (() => void) | null>();
  #mode: TerminalMode = "lines";
  #line: string[] = [];
  #unread = "";
  #hasEnded = false;
  #wakeReader: (() => void) | undefined;

  /** `kill` must end the runtime. It is called for a ^C that the program does not handle. */
  constructor(screen: Screen, kill: (status: number) => void) {
    this.#screen = screen;
    this.#kill = kill;
    screen.onData((text) => this.#type(text));
    screen.onResize(() => this.#handlers.get("SIGWINCH")?.());
    this.parts = {
      stdout: textOutput((text) => this.#show(text)),
      stderr: textOutput((text) => this.#show(text)),
      terminals: {
        isTerminal: (descriptor) => descriptor <= 2,
        size: () => ({ columns: screen.cols, rows: screen.rows }),
        setMode: (mode) => this.#setMode(mode),
      },
      signals: { setHandler: (name, handler) => void this.#handlers.set(name, handler) },
      openStdin: () => this.#input(),
    };
  }

  #setMode(mode: TerminalMode): void {
    this.#mode = mode;
    if (mode !== "lines") this.#deliverLine();
  }

  #show(text: string): void {
    const translated = this.#mode === "lines" ? text.replaceAll("\n", "\r\n") : text;
    // From a microtask, so that the screen never runs, or throws, while wasm is on the stack.
    queueMicrotask(() => this.#screen.write(translated));
  }

  async *#input(): AsyncIterable<Uint8Array> {
    while (this.#unread !== "" || !this.#hasEnded) {
      if (this.#unread === "") await new Promise<void>((resolve) => (this.#wakeReader = resolve));
      const text = this.#unread;
      this.#unread = "";
      yield toBytes(text);
    }
  }

  #type(text: string): void {
    for (const key of text) {
      if (key === INTERRUPT && this.#mode !== "all keys") this.#interrupt();
      else if (this.#mode === "lines") this.#edit(key);
      else this.#deliver(key);
    }
  }

  #interrupt(): void {
    this.#line = [];
    if (this.#mode === "lines") this.#show(shown(INTERRUPT));
    const handler = this.#handlers.get("SIGINT");
    if (handler) handler();
    else this.#kill(INTERRUPTED_STATUS);
  }

  #edit(key: string): void {
    if (key === "\r" || key === "\n") {
      this.#show("\n");
      this.#line.push("\n");
      this.#deliverLine();
    } else if (key === END_OF_INPUT) {
      this.#hasEnded ||= this.#line.length === 0;
      this.#deliverLine();
    } else if (key === ERASE_LINE || ERASE.includes(key)) {
      const erased = this.#line.splice(key === ERASE_LINE ? 0 : -1);
      this.#show("\b \b".repeat(Array.from(erased.map(shown).join("")).length));
    } else {
      this.#line.push(key);
      this.#show(shown(key));
    }
  }

  #deliverLine(): void {
    this.#deliver(this.#line.splice(0).join(""));
  }

  #deliver(text: string): void {
    this.#unread += text;
    this.#wakeReader?.();
  }
}
