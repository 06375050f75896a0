// A program's output, which is only ever text and is bounded, and its standard input.
import { Input } from "clause-erlang";
import { byId, element } from "../dom.js";
import { type Linker, mentionsIn } from "./locations.js";

type Kind = "plain" | "error" | "input" | "note";

const MOST_CHARACTERS = 100_000;
const MOST_PIECES = 2000;
/** A flood is drawn this often. */
const PAINT_MILLISECONDS = 50;

/** The page has only #output-scroller. The log goes into that, and the field for input after it. */
export class Output {
  readonly #scroller = byId("output-scroller", HTMLElement);
  readonly #log = element("pre", { id: "output", role: "log" });
  readonly #dropped = element(
    "p",
    { id: "output-dropped", className: "note", hidden: true },
    "Earlier output was dropped.",
  );
  readonly #form = element("form", { id: "stdin-form", className: "bar", hidden: true });
  readonly #line = element("input", {
    id: "stdin",
    ariaLabel: "Standard input",
    placeholder: "Type a line of input",
    autocomplete: "off",
    autocapitalize: "off",
    spellcheck: false,
  });
  readonly #linker: Linker;
  #waiting: { text: string; kind: Kind }[] = [];
  #shownCharacters = 0;
  #isResting = false;
  #input: Input | undefined;

  constructor(linker: Linker) {
    this.#linker = linker;
    this.#scroller.prepend(this.#dropped, this.#log);
    this.#scroller.after(this.#form);
    this.#form.onsubmit = (event) => {
      event.preventDefault();
      this.#send(`${this.#line.value}\n`);
    };
    const endInput = () => {
      this.#send(this.#line.value);
      this.closeInput();
    };
    this.#form.append(
      this.#line,
      element("button", { className: "button" }, "Send"),
      element(
        "button",
        { id: "stdin-end", className: "button", type: "button", title: "Ctrl+D", onclick: endInput },
        "End input",
      ),
    );
    this.#line.onkeydown = (event) => {
      if (!event.ctrlKey || event.key !== "d") return;
      event.preventDefault();
      endInput();
    };
    // A field of one line would join the lines that are pasted.
    this.#line.onpaste = (event) => {
      const pasted = event.clipboardData?.getData("text").replaceAll("\r\n", "\n") ?? "";
      const end = pasted.lastIndexOf("\n") + 1;
      if (end === 0) return;
      event.preventDefault();
      this.#send(this.#line.value + pasted.slice(0, end));
      this.#line.value = pasted.slice(end);
    };
  }

  write(text: string, kind: Kind = "plain"): void {
    let last = this.#waiting.at(-1);
    if (last?.kind !== kind) this.#waiting.push((last = { text: "", kind }));
    last.text += text;
    if (last.text.length > 2 * MOST_CHARACTERS) last.text = this.#tailOf(last.text);
    if (!this.#isResting) this.#paint();
  }

  /** A remark of the playground's own. */
  note(text: string): void {
    this.write(`${text}\n`, "note");
  }

  clear(): void {
    this.#waiting = [];
    this.#shownCharacters = 0;
    this.#log.replaceChildren();
    this.#dropped.hidden = true;
  }

  /** The field appears when the program first reads. */
  openInput(): AsyncIterable<string | Uint8Array> {
    const input = (this.#input = new Input());
    return {
      [Symbol.asyncIterator]: () => {
        if (this.#input === input) {
          this.#form.hidden = false;
          this.#line.focus();
        }
        return input[Symbol.asyncIterator]();
      },
    };
  }

  closeInput(): void {
    this.#input?.end();
    this.#input = undefined;
    if (this.#form.contains(document.activeElement)) this.#scroller.focus();
    this.#form.hidden = true;
    this.#line.value = "";
  }

  #send(text: string): void {
    if (text === "") return;
    this.write(text, "input");
    this.#input?.write(text);
    this.#line.value = "";
  }

  #tailOf(text: string): string {
    if (text.length <= MOST_CHARACTERS) return text;
    this.#dropped.hidden = false;
    return text.slice(-MOST_CHARACTERS);
  }

  #paint(): void {
    this.#isResting = this.#waiting.length > 0;
    if (!this.#isResting) return;
    const { scrollHeight, scrollTop, clientHeight } = this.#scroller;
    for (const { text, kind } of this.#waiting.splice(0).slice(-MOST_PIECES)) {
      const shown = this.#tailOf(text);
      this.#log.append(element("span", { className: kind }, ...this.#linked(shown)));
      this.#shownCharacters += shown.length;
    }
    this.#dropOldest();
    const wasAtEnd = scrollHeight - scrollTop - clientHeight < 40;
    if (wasAtEnd) this.#scroller.scrollTop = this.#scroller.scrollHeight;
    setTimeout(() => this.#paint(), PAINT_MILLISECONDS);
  }

  #dropOldest(): void {
    const log = this.#log;
    while (
      log.firstChild &&
      (this.#shownCharacters > MOST_CHARACTERS || log.childElementCount > MOST_PIECES)
    ) {
      this.#shownCharacters -= log.firstChild.textContent?.length ?? 0;
      log.firstChild.remove();
      this.#dropped.hidden = false;
    }
  }

  #linked(text: string): (Node | string)[] {
    let position = 0;
    const parts = mentionsIn(text, this.#linker).flatMap((mention) => {
      const onclick = (event: Event) => {
        event.preventDefault();
        this.#linker.reveal(mention);
      };
      const before = text.slice(position, mention.start);
      position = mention.end;
      return [before, element("a", { href: "#", onclick }, text.slice(mention.start, mention.end))];
    });
    return [...parts, text.slice(position)];
  }
}
