// node bench/chart.js: draws docs/performance.svg from the tables of programs in docs/performance.md.
import { readFileSync, writeFileSync } from "node:fs";
import { inProject } from "../tools/targets/paths.js";

/** The first three columns of ratios. */
const SERIES = [
  { name: "Node", colour: "#2a7ab0" },
  { name: "Chromium", colour: "#d9822b" },
  { name: "Native", colour: "#5b6770" },
];
const BAR = 6;
const ROW = BAR * (SERIES.length + 1);
const LEFT = 100;
const TOP = 50;
/** The length of a bar that takes as long as OTP. */
const UNIT = 400;
const TICKS = [0, 0.5, 1, 1.5];

const page = readFileSync(inProject("docs/performance.md"), "utf8");
const rows = [...page.matchAll(/^\| `([ab]_\w+)` \| \d+ \|(.*)$/gm)].map(([, name, cells]) => ({
  name,
  ratios: cells.split("|").map(parseFloat),
}));
const width = LEFT + UNIT * TICKS.at(-1) + 20;
const height = TOP + ROW * rows.length;

const text = (x, y, anchor, words) => `<text x="${x}" y="${y}" text-anchor="${anchor}">${words}</text>`;
const box = (x, y, across, down, colour) =>
  `<rect x="${x}" y="${y}" width="${Math.round(across)}" height="${down}" fill="${colour}"/>`;

const legend = SERIES.map(
  ({ name, colour }, index) =>
    box(LEFT + index * 100, 8, 10, 10, colour) + text(LEFT + index * 100 + 15, 17, "start", name),
);
const grid = TICKS.map(
  (tick) =>
    box(LEFT + tick * UNIT, TOP - 6, 1, height - TOP, tick === 1 ? "#000" : "#ccc") +
    text(LEFT + tick * UNIT, TOP - 10, "middle", tick === 1 ? "OTP's native JIT" : tick),
);
const bars = rows.map(
  ({ name, ratios }, row) =>
    text(LEFT - 8, TOP + row * ROW + 13, "end", name) +
    SERIES.map(({ colour }, index) =>
      box(LEFT, TOP + row * ROW + index * BAR, ratios[index] * UNIT, BAR, colour),
    ).join(""),
);

const lines = [
  `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" font-family="sans-serif" font-size="12">`,
  box(0, 0, width, height, "#fff"),
  ...legend,
  ...grid,
  ...bars,
  "</svg>",
];
writeFileSync(inProject("docs/performance.svg"), `${lines.join("\n")}\n`);
