// The dialog that gives a project's link, and the markup that embeds its current file.
import { byId, element } from "../dom.js";
import { toFragment } from "../work/links.js";
import type { Project } from "../work/project.js";

function markupFor(source: string): string {
  const block = element("pre", {}, element("code", { className: "language-erlang" }, source));
  const script = element("script", { src: new URL("embed.js", location.href).href, defer: true });
  return `${block.outerHTML}\n${script.outerHTML}`;
}

function offer(name: string, text: string): void {
  const field = byId(`share-${name}`, HTMLTextAreaElement);
  const copy = byId(`copy-${name}`, HTMLButtonElement);
  field.value = text;
  field.onfocus = () => field.select();
  copy.textContent = "Copy";
  copy.onclick = async () => {
    field.select();
    await navigator.clipboard.writeText(text);
    copy.textContent = "Copied";
  };
}

export async function share(project: Project, shown: string): Promise<void> {
  offer("link", new URL(await toFragment(project), location.href).href);
  offer("embed", markupFor(project.files.find(({ name }) => name === shown)?.text ?? ""));
  byId("share-dialog", HTMLDialogElement).showModal();
}
