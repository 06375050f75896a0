type Properties<Tag extends keyof HTMLElementTagNameMap> = Partial<
  Omit<HTMLElementTagNameMap[Tag], "innerHTML" | "outerHTML">
>;

/** Strings among the children become text, never markup. */
export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Properties<Tag> = {},
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export function byId<Found extends Element>(id: string, kind: new () => Found): Found {
  const found = document.getElementById(id);
  if (!(found instanceof kind)) throw new Error(`The page has no ${kind.name} #${id}`);
  return found;
}

export const messageOf = (error: unknown) => (error instanceof Error ? error.message : String(error));

export const counted = (count: number, one: string, many = `${one}s`) =>
  `${count.toLocaleString("en")} ${count === 1 ? one : many}`;

/** The keys of ARIA's tabs: the arrows, Home and End choose among those that are shown. */
export function addTabKeys(list: HTMLElement): void {
  list.addEventListener("keydown", (event) => {
    const tabs = [...list.querySelectorAll<HTMLElement>("[role=tab]")].filter((tab) => tab.offsetParent);
    const at = tabs.findIndex((tab) => tab === event.target);
    const steps: Partial<Record<string, number>> = {
      ArrowLeft: at - 1,
      ArrowRight: at + 1,
      Home: 0,
      End: -1,
    };
    const next = steps[event.key];
    if (next === undefined) return;
    event.preventDefault();
    const tab = tabs.at(next % tabs.length);
    tab?.click();
    tab?.focus();
  });
}

export function selectTab(tab: HTMLElement, isSelected: boolean): void {
  tab.ariaSelected = String(isSelected);
  tab.tabIndex = isSelected ? 0 : -1;
}

/** Ctrl+Enter runs and Ctrl+. stops, wherever the focus is. */
export function addRunKeys(run: () => void, stop: () => void): void {
  const listener = (event: KeyboardEvent) => {
    const action = event.key === "Enter" ? run : event.key === "." ? stop : undefined;
    if (!action || !(event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    event.stopPropagation();
    action();
  };
  addEventListener("keydown", listener, { capture: true });
}
