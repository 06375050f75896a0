// How the benchmarks print their figures.

export const figure = (value, digits, width) =>
  (Number.isNaN(value) ? "-" : value.toFixed(digits)).padStart(width);

export function printRow(label, reference, cells, labelWidth = 14) {
  console.log(
    label.padEnd(labelWidth) + reference.padStart(8) + cells.map((cell) => cell.padStart(25)).join(""),
  );
}

/** Notes a failed run, which the table shows as a gap. */
export function reportFailure(target, program, { status, stdout, stderr }) {
  console.error(`${program} failed on ${target.name} (status ${status}):\n${stdout.slice(-2000)}${stderr}`);
  process.exitCode = 1;
  return NaN;
}
