// Elixir and Gleam, for the tests and the benchmarks.
import { execFileSync } from "node:child_process";
import { delimiter, join } from "node:path";
import { inProject } from "./paths.js";

const PREFIX = join(process.env.CLAUSE_CACHE, "languages");

/** What ERL_LIBS must name. */
export const ELIXIR_LIBRARY = join(PREFIX, "lib/elixir/lib");

/** A PATH with `mix` and `gleam`. */
export const LANGUAGES_PATH = join(PREFIX, "bin") + delimiter + process.env.PATH;

export const install = (script, ...args) =>
  execFileSync(inProject("tools/install", script), args, { stdio: ["ignore", 2, 2] });

export const installLanguages = () => install("conda_prefix.sh", "languages");
