// The playground's page.
import { byId, messageOf } from "./dom.js";
import { Code } from "./views/code.js";
import { Files } from "./views/files.js";
import { addGallery } from "./views/gallery.js";
import { Layout } from "./views/layout.js";
import { Processes } from "./views/processes.js";
import { share } from "./views/sharing.js";
import { Shell } from "./views/shell.js";
import { addThemeSwitch } from "./views/theme.js";
import { currentOpening, rememberWork } from "./work/opening.js";
import { newWorkId, saveWork, watchOtherTabs } from "./work/store.js";
import { Workbench } from "./workbench.js";

const title = byId("title", HTMLInputElement);
const saved = byId("saved", HTMLElement);
const reloads = byId("reloads", HTMLOutputElement);
const shell = new Shell();
const layout = new Layout(() => code.refresh());
const workbench = new Workbench(
  {
    edited: save,
    moved() {
      files.update();
      code.follow();
    },
    revealing: () => layout.show("editor"),
    running() {
      notify("");
      reloads.value = "";
      layout.showRun();
    },
    diagnosed: (diagnostics) => files.showProblems(diagnostics),
    built({ loaded, held }) {
      document.body.dataset.ready = "";
      if (held.length > 0) reloads.value = `${held.join(", ")} waits: a process still runs old code`;
      else if (loaded.length > 0) reloads.value = `Loaded ${loaded.join(", ")}`;
      code.refresh();
    },
    ended: (reason) => shell.note(`${reason}.`),
  },
  shell,
);
const files: Files = new Files(workbench);
const code: Code = new Code(workbench);
let workId: string | undefined;

const project = () => ({ title: title.value, files: workbench.editor.files });

function notify(text: string): void {
  byId("notice-text", HTMLElement).textContent = text;
  byId("notice", HTMLElement).hidden = text === "";
}

function save(): void {
  try {
    const id = workId ?? newWorkId();
    saveWork(id, project());
    if (workId === undefined) rememberWork(id, "replaceState");
    workId = id;
    saved.textContent = "Saved in this browser";
  } catch {
    saved.textContent = "Not saved";
    notify(
      "This browser's storage is full or turned off, so your work is not saved. Share gives a link to it.",
    );
  }
}

async function open(): Promise<void> {
  const { project: opened, id, isShared = false, problem } = await currentOpening();
  workId = id;
  if (id !== undefined) rememberWork(id, "replaceState");
  title.value = opened.title;
  saved.textContent = id === undefined ? "" : "Saved in this browser";
  reloads.value = "";
  notify(problem ?? (isShared ? "This code came in a link. None of it runs until you press Run." : ""));
  workbench.open(opened.files, isShared);
  layout.show("editor");
}

addThemeSwitch(() => shell.recolour());
addGallery((id) => {
  rememberWork(id, "pushState");
  void open();
});
new Processes(workbench.system);
watchOtherTabs((id) => {
  if (id !== workId) return;
  workId = undefined;
  saved.textContent = "Changed in another tab; edits here make a copy";
});
title.oninput = save;
byId("notice-close", HTMLElement).onclick = () => notify("");
byId("restart", HTMLElement).onclick = () => workbench.system.restart("Restarted");
byId("share", HTMLElement).onclick = () =>
  share(project(), workbench.editor.current).catch((error: unknown) => notify(messageOf(error)));
for (const button of document.querySelectorAll<HTMLElement>("dialog [data-close]"))
  button.onclick = () => button.closest("dialog")?.close();
// A change of the fragment is one of these too.
addEventListener("popstate", () => void open());

void shell.open(workbench.linker, () => void workbench.goLive());
await open();
// This warms the compiler too. The copy for offline use comes last, so that it slows nothing that is needed now.
await workbench.system.withHelper("playground_run");
if ("serviceWorker" in navigator) await navigator.serviceWorker.register("service_worker.js");
