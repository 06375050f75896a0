// The terminal on which the system runs OTP's shell.
import { FitAddon } from "@xterm/addon-fit";
import { Terminal } from "@xterm/xterm";
import type { Screen } from "clause-erlang";
import { byId } from "../dom.js";
import { type Linker, mentionsIn } from "./locations.js";

/** Output that comes faster than it can be drawn is dropped beyond this many characters. */
const MOST_BACKLOG = 1 << 20;
const COLOURS = {
  background: "--surface",
  foreground: "--text",
  cursor: "--accent",
  cursorAccent: "--surface",
  selectionBackground: "--selection",
};

export class Shell implements Screen {
  readonly #host = byId("terminal", HTMLElement);
  readonly #terminal = new Terminal({
    scrollback: 2000,
    fontSize: 13,
    lineHeight: 1.25,
    minimumContrastRatio: 4.5,
  });
  #backlog = 0;

  readonly onData = this.#terminal.onData;
  readonly onResize = this.#terminal.onResize;

  get cols(): number {
    return this.#terminal.cols;
  }

  get rows(): number {
    return this.#terminal.rows;
  }

  /** `used` is called when the user turns to the shell. */
  async open(linker: Linker, used: () => void): Promise<void> {
    const terminal = this.#terminal;
    const { fontFamily } = getComputedStyle(this.#host);
    // The terminal measures its font once.
    await document.fonts.load(`13px ${fontFamily}`).catch(() => undefined);
    terminal.options.fontFamily = fontFamily;
    const fit = new FitAddon();
    terminal.loadAddon(fit);
    // Tab completes, so Shift+Tab is the way out.
    terminal.attachCustomKeyEventHandler(({ key, shiftKey }) => !(key === "Tab" && shiftKey));
    terminal.registerLinkProvider({
      provideLinks: (y, give) => {
        const text = terminal.buffer.active.getLine(y - 1)?.translateToString() ?? "";
        const links = mentionsIn(text, linker).map((mention) => ({
          text: text.slice(mention.start, mention.end),
          range: { start: { x: mention.start + 1, y }, end: { x: mention.end, y } },
          activate: () => linker.reveal(mention),
        }));
        give(links);
      },
    });
    this.#host.addEventListener("focusin", used);
    terminal.onData(used);
    this.recolour();
    // On a phone it is hidden at first, and has no size until it is shown.
    new ResizeObserver(() => {
      if (this.#host.clientWidth === 0) return;
      if (!terminal.element) terminal.open(this.#host);
      terminal.textarea?.setAttribute("aria-label", "Erlang shell. Shift+Tab leaves it.");
      fit.fit();
    }).observe(this.#host);
  }

  write(text: string): void {
    if (this.#backlog > MOST_BACKLOG) return;
    this.#backlog += text.length;
    this.#terminal.write(text, () => (this.#backlog -= text.length));
  }

  /** A remark of the playground's own, dimmed. */
  note(text: string): void {
    this.#terminal.write(`\r\n\x1b[0;2m${text}\x1b[0m\r\n`);
  }

  /** Takes the page's colours. */
  recolour(): void {
    const probe = this.#host.appendChild(document.createElement("span"));
    const resolved = Object.entries(COLOURS).map(([part, variable]): [string, string] => {
      probe.style.color = `var(${variable})`;
      return [part, getComputedStyle(probe).color];
    });
    probe.remove();
    this.#terminal.options.theme = Object.fromEntries(resolved);
  }
}
