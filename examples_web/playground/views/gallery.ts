// The dialog of examples and of the user's own work.
import { byId, element } from "../dom.js";
import { EXAMPLES } from "../work/examples.js";
import { exampleFragment } from "../work/opening.js";
import { deleteWork, type StoredWork, storedWork } from "../work/store.js";

const WHEN = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

/** The examples are links, which the page follows by its fragment. */
export function addGallery(openWork: (id: string) => void): void {
  const dialog = byId("gallery", HTMLDialogElement);
  const close = () => dialog.close();
  const card = (href: string, title: string, summary: string) =>
    element(
      "a",
      { className: "card", href, onclick: close },
      element("b", {}, title),
      element("span", {}, summary),
    );
  byId("examples", HTMLElement).append(
    ...EXAMPLES.map(({ id, project, summary }) => card(exampleFragment(id), project.title, summary)),
    card("#new", "Blank", "Start from an empty main/1."),
  );

  function row({ id, modified, project }: StoredWork): HTMLElement {
    const title = project.title || "Untitled";
    const details = `${project.files.map(({ name }) => name).join(", ")} · ${WHEN.format(modified)}`;
    const open = element(
      "button",
      { className: "card" },
      element("b", {}, title),
      element("span", {}, details),
    );
    open.onclick = () => {
      close();
      openWork(id);
    };
    const remove = element("button", { className: "button danger", ariaLabel: `Delete ${title}` }, "Delete");
    remove.onclick = () => {
      if (!confirm(`Delete “${title}”? This cannot be undone.`)) return;
      deleteWork(id);
      listWork();
    };
    return element("li", {}, open, remove);
  }

  function listWork(): void {
    const work = storedWork();
    byId("work-section", HTMLElement).hidden = work.length === 0;
    byId("work", HTMLElement).replaceChildren(...work.map(row));
  }

  byId("open-gallery", HTMLButtonElement).onclick = () => {
    listWork();
    dialog.showModal();
  };
}
