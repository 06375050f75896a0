// A live picture of the processes. It asks the system only while it can be seen.
import { byId, counted, element } from "../dom.js";
import type { System } from "../system/system.js";
import { type Edge, edgesOf, type Placed, placeProcesses, type ProcessInfo } from "./process_tree.js";

interface Snapshot {
  /** The oldest, up to a limit. */
  processes: ProcessInfo[];
  count: number;
  memory: number;
}

const REFRESH_MILLISECONDS = 400;
const CARD = { width: 128, height: 44 };
const STEP = { x: 156, y: 54 };

function size(bytes: number): string {
  if (bytes < 1024) return `${bytes} B`;
  return bytes < 1 << 20 ? `${(bytes / 1024).toFixed(1)} KB` : `${(bytes / (1 << 20)).toFixed(1)} MB`;
}

function pathOf({ from, to, kind }: Edge): SVGPathElement {
  const right = ({ column }: Placed) => column * STEP.x + CARD.width;
  const middle = ({ row }: Placed) => row * STEP.y + CARD.height / 2;
  const path = document.createElementNS("http://www.w3.org/2000/svg", "path");
  const [x, y] = [right(from), middle(from)];
  const bulge = Math.max(x, right(to)) + 24 + 4 * Math.min(Math.abs(to.row - from.row), 6);
  const elbow = from.row === to.row ? "" : `h 14 V ${middle(to) - 8} q 0 8 8 8`;
  const course =
    kind === "link"
      ? `C ${bulge} ${y} ${bulge} ${middle(to)} ${right(to)} ${middle(to)}`
      : `${elbow} H ${to.column * STEP.x}`;
  path.setAttribute("d", `M ${x} ${y} ${course}`);
  path.classList.add(kind);
  return path;
}

export class Processes {
  readonly #system: System;
  readonly #picture = byId("process-picture", HTMLElement);
  readonly #edges = byId("process-edges", SVGSVGElement);
  readonly #withSystem = byId("process-all", HTMLInputElement);
  readonly #cards = new Map<string, HTMLButtonElement>();
  #processes: ProcessInfo[] = [];
  #selected: string | undefined;

  constructor(system: System) {
    this.#system = system;
    byId("process-kill", HTMLButtonElement).onclick = () => {
      if (this.#selected) void system.ask("playground_processes", "kill", [this.#selected]);
    };
    void this.#watch(byId("processes-panel", HTMLElement));
  }

  async #watch(panel: HTMLElement): Promise<void> {
    for (;;) {
      await new Promise((resolve) => setTimeout(resolve, REFRESH_MILLISECONDS));
      if (panel.hidden || document.hidden) continue;
      await this.#system.ask<Snapshot>("playground_processes", "snapshot", [this.#withSystem.checked]).then(
        (snapshot) => this.#draw(snapshot),
        () => this.#draw({ processes: [], count: 0, memory: 0 }),
      );
    }
  }

  #draw({ processes, count, memory }: Snapshot): void {
    const shown = count > processes.length ? ` · the first ${processes.length} are drawn` : "";
    const summary = `${counted(count, "process", "processes")} · ${size(memory)}${shown}`;
    byId("process-summary", HTMLElement).textContent = summary;
    byId("process-empty", HTMLElement).hidden = count > 0;

    for (const [pid, card] of this.#cards) {
      if (processes.some((process) => process.pid === pid)) continue;
      card.remove();
      this.#cards.delete(pid);
    }
    const placed = placeProcesses(processes);
    let previous: Element = this.#edges;
    for (const place of placed) {
      const card = this.#cardAt(place);
      // Moving a card would take the focus from it.
      if (!card.isConnected) previous.after(card);
      previous = card;
    }
    this.#edges.replaceChildren(...edgesOf(placed).map(pathOf));
    const extent = (axis: "row" | "column") => Math.max(0, ...placed.map((place) => place[axis] + 1));
    this.#picture.style.width = `${extent("column") * STEP.x}px`;
    this.#picture.style.height = `${extent("row") * STEP.y}px`;
    this.#processes = processes;
    this.#describeSelected();
  }

  #cardAt({ process, column, row }: Placed): HTMLButtonElement {
    const { pid, name, role, queue, memory, reductions } = process;
    const card = this.#cards.get(pid) ?? this.#newCard(pid);
    const before = this.#processes.find((other) => other.pid === pid);
    card.className = `process ${role}`;
    card.classList.toggle("busy", before !== undefined && before.reductions !== reductions);
    card.title = name;
    card.ariaLabel = `${name}, ${role} ${pid}, ${size(memory)}, ${counted(queue, "message")} waiting`;
    Object.assign(card.style, { left: `${column * STEP.x}px`, top: `${row * STEP.y}px` });
    // The parts stay, since a click is lost if what was pressed is replaced.
    const texts = [name, `${size(memory)} ${pid}`, queue > 0 ? queue.toLocaleString("en") : ""];
    for (const [index, part] of [...card.children].entries()) part.textContent = texts[index] ?? "";
    return card;
  }

  #newCard(pid: string): HTMLButtonElement {
    const onclick = () => {
      this.#selected = this.#selected === pid ? undefined : pid;
      this.#describeSelected();
    };
    const parts = [element("b"), element("small"), element("span", { className: "queue" })];
    const card = element("button", { onclick }, ...parts);
    Object.assign(card.style, { width: `${CARD.width}px`, height: `${CARD.height}px` });
    this.#cards.set(pid, card);
    return card;
  }

  #describeSelected(): void {
    for (const [pid, card] of this.#cards) card.ariaPressed = String(pid === this.#selected);
    const process = this.#processes.find(({ pid }) => pid === this.#selected);
    byId("process-details", HTMLElement).hidden = !process;
    if (!process) return;
    const facts = {
      Process: `${process.name} ${process.pid}`,
      [process.status === "waiting" ? "Waiting in" : "Running"]: process.function,
      Queue: process.queue.toLocaleString("en"),
      Memory: size(process.memory),
      Reductions: process.reductions.toLocaleString("en"),
      Links: process.links.join(" ") || "none",
    };
    byId("process-facts", HTMLElement).replaceChildren(
      ...Object.entries(facts).map(([term, value]) =>
        element("div", {}, element("dt", {}, term), element("dd", {}, value)),
      ),
    );
  }
}
