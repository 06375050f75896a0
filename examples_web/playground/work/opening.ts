// Which project the address of the page stands for.
import { messageOf } from "../dom.js";
import { BLANK, EXAMPLES } from "./examples.js";
import { fromFragment, isShareFragment } from "./links.js";
import { fieldsOf, type Project } from "./project.js";
import { storedWork } from "./store.js";

export interface Opening {
  project: Project;
  /** Its key in the store. A project gets one when it is first edited. */
  id?: string;
  /** It came in a link, so none of it may run until Run is pressed. */
  isShared?: boolean;
  problem?: string;
}

export const exampleFragment = (id: string) => `#example=${id}`;

/** Makes a reload of this tab come back to that work, whatever other tabs have saved since. */
export function rememberWork(id: string, how: "pushState" | "replaceState"): void {
  history[how]({ work: id }, "", location.pathname + location.search);
}

function ownWork(): Opening {
  const all = storedWork();
  const { work } = fieldsOf(history.state);
  return all.find(({ id }) => id === work) ?? all[0] ?? { project: EXAMPLES[0]?.project ?? BLANK };
}

export async function currentOpening(): Promise<Opening> {
  const { hash } = location;
  if (hash === "#new") return { project: BLANK };
  if (!isShareFragment(hash)) {
    const example = EXAMPLES.find(({ id }) => exampleFragment(id) === hash);
    return example ? { project: example.project } : ownWork();
  }
  try {
    return { project: await fromFragment(hash), isShared: true };
  } catch (error) {
    return { ...ownWork(), problem: messageOf(error) };
  }
}
