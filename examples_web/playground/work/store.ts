// Work that is kept in localStorage. Each project has a key of its own.
import { fieldsOf, type Project, toProject } from "./project.js";

const PREFIX = "clause-playground:work:";
const VERSION = 1;

export interface StoredWork {
  id: string;
  /** In milliseconds since 1970. */
  modified: number;
  project: Project;
}

export const newWorkId = () => crypto.getRandomValues(new Uint32Array(2)).join("-");

/** What this release cannot read is left where it is. */
function read(key: string): StoredWork[] {
  try {
    const record = fieldsOf(JSON.parse(localStorage.getItem(key) ?? ""));
    if (record.version !== VERSION || typeof record.modified !== "number") return [];
    return [{ id: key.slice(PREFIX.length), modified: record.modified, project: toProject(record) }];
  } catch {
    return [];
  }
}

/** The latest is first. There is none where the browser refuses storage. */
export function storedWork(): StoredWork[] {
  try {
    const keys = Object.keys(localStorage).filter((key) => key.startsWith(PREFIX));
    return keys.flatMap(read).sort((one, other) => other.modified - one.modified);
  } catch {
    return [];
  }
}

/** Throws if storage is full or refused. */
export function saveWork(id: string, { title, files }: Project): void {
  localStorage.setItem(PREFIX + id, JSON.stringify({ version: VERSION, modified: Date.now(), title, files }));
}

/** Calls `listener` with the id of work that another tab has saved or deleted. */
export function watchOtherTabs(listener: (id: string) => void): void {
  addEventListener("storage", ({ key }) => {
    if (key?.startsWith(PREFIX)) listener(key.slice(PREFIX.length));
  });
}

export function deleteWork(id: string): void {
  localStorage.removeItem(PREFIX + id);
}
