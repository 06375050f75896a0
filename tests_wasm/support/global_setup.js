import { compileBenchmarks } from "../../bench/programs.js";
import { compileChanged } from "../../tools/targets/erlc.js";
import { BEAM_DIRECTORY, FIXTURES, PROGRAMS } from "./programs.js";

export default function compileErlang() {
  compileChanged([...PROGRAMS.map(({ source }) => source), ...FIXTURES], BEAM_DIRECTORY);
  compileBenchmarks();
}
