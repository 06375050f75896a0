// Light or dark: as the system has it, unless the user has chosen the other.
import { byId } from "../dom.js";

const KEY = "clause-playground:theme";

export function addThemeSwitch(changed: () => void): void {
  const prefersDark = matchMedia("(prefers-color-scheme: dark)");
  const { dataset } = document.documentElement;
  const preferred = () => (prefersDark.matches ? "dark" : "light");
  prefersDark.onchange = changed;
  byId("theme", HTMLButtonElement).onclick = () => {
    dataset.theme = (dataset.theme ?? preferred()) === "dark" ? "light" : "dark";
    changed();
    if (dataset.theme === preferred()) localStorage.removeItem(KEY);
    else localStorage.setItem(KEY, dataset.theme);
  };
  try {
    const chosen = localStorage.getItem(KEY);
    if (chosen) dataset.theme = chosen;
  } catch {
    // Storage is refused, so nothing was chosen.
  }
}
