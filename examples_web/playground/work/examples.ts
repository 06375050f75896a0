// The gallery. Each example is a folder of ../gallery.
import catalogue from "../gallery/catalogue.json";
import type { Project } from "./project.js";

export interface Example {
  id: string;
  summary: string;
  project: Project;
}

const texts = import.meta.glob<string>("../gallery/*/*", { query: "?raw", import: "default", eager: true });

export const EXAMPLES: Example[] = catalogue.map(({ id, title, summary, files }) => ({
  id,
  summary,
  project: { title, files: files.map((name) => ({ name, text: texts[`../gallery/${id}/${name}`] ?? "" })) },
}));

export const BLANK: Project = {
  title: "Untitled",
  files: [{ name: "main.erl", text: "-module(main).\n-export([main/1]).\n\nmain(_Args) ->\n    ok.\n" }],
};
