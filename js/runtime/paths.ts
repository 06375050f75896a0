// Paths as text, for the file systems that resolve them name by name. Such paths must be UTF-8.
import type { Path } from "./file_system.js";
import { HostError } from "./host_error.js";
import { toBytes } from "./memory.js";

/** After the last name. Either says that it is a directory; with "/." it cannot be removed or renamed. */
export type Ending = "" | "/" | "/.";

const LONGEST_PATH = 4096;
const decoder = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });

export function decodePath(path: Path): string {
  if (path.length === 0) throw new HostError("ENOENT");
  if (path.length > LONGEST_PATH) throw new HostError("ENAMETOOLONG");
  try {
    return decoder.decode(path);
  } catch {
    throw new HostError("EILSEQ");
  }
}

/** A last name of ".." counts as ".". */
export function endingOf(text: string): Ending {
  if (/(^|\/)\.\.?\/*$/.test(text)) return "/.";
  return text.endsWith("/") ? "/" : "";
}

export const absolutePath = (names: readonly string[], ending: Ending = ""): Path =>
  toBytes(`/${names.join("/")}${ending}`);

/** Whether the path of `names` is that of `directory`, or leads through it. */
export const liesIn = (names: readonly string[], directory: readonly string[]) =>
  directory.every((name, index) => name === names[index]);
