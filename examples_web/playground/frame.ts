// What public/embed.js puts in the place of a code block. It keeps nothing, and reads none of the user's work.
import { byId } from "./dom.js";
import { toFragment } from "./work/links.js";
import { fieldsOf, projectOfSnippet } from "./work/project.js";
import { Workbench } from "./workbench.js";

const link = byId("open", HTMLAnchorElement);
const workbench = new Workbench({ edited: () => void updateLink() });

async function updateLink(): Promise<void> {
  link.href = `./${await toFragment({ title: "From an embed", files: workbench.editor.files })}`;
}

addEventListener("message", ({ source: sender, data }) => {
  const { source, theme } = fieldsOf(data);
  if (sender !== parent || typeof source !== "string") return;
  if (theme === "light" || theme === "dark") document.documentElement.dataset.theme = theme;
  workbench.open(projectOfSnippet(source).files, false);
  workbench.run();
  void updateLink();
});

new ResizeObserver(() => parent.postMessage({ height: document.body.offsetHeight }, "*")).observe(
  document.body,
);
parent.postMessage({ isReady: true }, "*");
