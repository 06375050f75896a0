// Which panels are shown. A wide page has the editor, the shell and one of the rest; a phone has one at a time.
import { addTabKeys, byId, selectTab } from "../dom.js";

const PANELS = ["editor", "output", "processes", "code", "shell"] as const;
export type Panel = (typeof PANELS)[number];

const isAlwaysShown = (panel: Panel) => panel === "editor" || panel === "shell";

/** The splitter sets a CSS variable of `main`, in percent, by pointer or by the arrow keys. */
function addSplitter(id: string, axis: "x" | "y"): void {
  const splitter = byId(id, HTMLElement);
  const main = byId("main", HTMLElement);
  const moveTo = (percent: number) => {
    splitter.ariaValueNow = String(Math.round(10 * Math.min(80, Math.max(20, percent))) / 10);
    main.style.setProperty(`--split-${axis}`, `${splitter.ariaValueNow}%`);
  };
  splitter.onpointerdown = (event) => {
    event.preventDefault();
    splitter.setPointerCapture(event.pointerId);
  };
  splitter.onpointermove = (event) => {
    if (!splitter.hasPointerCapture(event.pointerId)) return;
    const box = main.getBoundingClientRect();
    moveTo((100 * (event[axis] - box[axis])) / (axis === "x" ? box.width : box.height));
  };
  splitter.onkeydown = ({ key }) => {
    if (key.startsWith("Arrow")) moveTo(Number(splitter.ariaValueNow) + (/Left|Up/.test(key) ? -4 : 4));
  };
}

export class Layout {
  /** As in styles/page.css. */
  readonly #narrow = matchMedia("(max-width: 800px)");
  readonly #changed: () => void;
  #onPhone: Panel = "editor";
  #atSide: Panel = "output";

  constructor(changed: () => void) {
    this.#changed = changed;
    for (const panel of PANELS) byId(`${panel}-tab`, HTMLElement).onclick = () => this.show(panel);
    addTabKeys(byId("views", HTMLElement));
    addSplitter("split-x", "x");
    addSplitter("split-y", "y");
    this.#narrow.onchange = () => this.#arrange();
    this.#arrange();
  }

  show(panel: Panel): void {
    this.#onPhone = panel;
    if (!isAlwaysShown(panel)) this.#atSide = panel;
    this.#arrange();
    this.#changed();
  }

  /** Whoever watches the processes wants to go on doing so. */
  showRun(): void {
    this.show((this.#narrow.matches ? this.#onPhone : this.#atSide) === "processes" ? "processes" : "output");
  }

  #arrange(): void {
    const isNarrow = this.#narrow.matches;
    for (const panel of PANELS) {
      const isSelected = panel === (isNarrow ? this.#onPhone : this.#atSide);
      selectTab(byId(`${panel}-tab`, HTMLElement), isSelected);
      byId(`${panel}-panel`, HTMLElement).hidden = !isSelected && (isNarrow || !isAlwaysShown(panel));
    }
  }
}
