// The Erlang programs that the tests run, and where OTP's compiler puts them.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { basename } from "node:path";
import { inProject } from "../../tools/targets/paths.js";

export const BEAM_DIRECTORY = inProject("build/tests");

export const beamOf = (name) => `${BEAM_DIRECTORY}/${name}.beam`;

function sourcesIn(folder, suffix) {
  const names = readdirSync(inProject(folder)).filter((name) => name.endsWith(suffix));
  return names.map((name) => inProject(folder, name));
}

function describeProgram(source) {
  const name = basename(source, ".erl");
  const sibling = (extension) => source.replace(/\.erl$/, extension);
  return {
    name,
    source,
    beam: beamOf(name),
    input: existsSync(sibling(".in")) ? readFileSync(sibling(".in"), "utf8") : "",
    output: readFileSync(sibling(".out"), "utf8"),
  };
}

/** Programs with the output that they give on OTP. */
export const PROGRAMS = [
  ...sourcesIn("tests_native/programs", ".erl"),
  ...sourcesIn("tests_native/erlang", "_tests.erl"),
].map(describeProgram);

export const FIXTURES = sourcesIn("tests_wasm/fixtures", ".erl");
