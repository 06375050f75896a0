import { execFileSync } from "node:child_process";
import { mkdirSync, statSync } from "node:fs";
import { basename, join } from "node:path";

/** Compiles, with OTP, those of `sources` that are newer than their .beam in `directory`. */
export function compileChanged(sources, directory) {
  const modified = (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? -Infinity;
  const changed = sources.filter(
    (source) => modified(source) >= modified(join(directory, `${basename(source, ".erl")}.beam`)),
  );
  mkdirSync(directory, { recursive: true });
  if (changed.length > 0) execFileSync("erlc", ["-o", directory, ...changed], { stdio: ["ignore", 2, 2] });
}
