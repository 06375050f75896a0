// Places in the source, as the compiler, stack traces, crash reports and EUnit print them.
import type { Location } from "../work/project.js";

export interface Linker {
  has(file: string): boolean;
  reveal(location: Location): void;
}

export interface Mention extends Location {
  start: number;
  end: number;
}

/** a.erl:1:2, a.erl, line 1, and {file,"a.erl"},{line,1}. */
const MENTION = /\b(\w[\w.@-]{0,99}\.[eh]rl)(?::|, line |"\},\s*\{line,)(\d+)(?::(\d+))?/g;

export function mentionsIn(text: string, linker: Linker): Mention[] {
  return [...text.matchAll(MENTION)].flatMap((match) => {
    const [whole, file = "", line, column = 1] = match;
    const [start, end] = [match.index, match.index + whole.length];
    return linker.has(file) ? [{ file, line: Number(line), column: Number(column), start, end }] : [];
  });
}
