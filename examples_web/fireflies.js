// A thousand processes draw on a canvas, by sending messages to a process that JavaScript drives.
import { atom, Clause, tuple } from "../dist/js/browser/index.js";

const [COLUMNS, ROWS, CELL] = [40, 25, 25];
const canvas = document.getElementById("meadow");
const status = document.getElementById("status");
const context = canvas.getContext("2d");
/** When each firefly last flashed, by its place. */
const flashes = new Map();
let count = 0;

function draw() {
  context.clearRect(0, 0, canvas.width, canvas.height);
  for (const [place, time] of flashes) {
    const glow = Math.exp((time - performance.now()) / 250);
    const [x, y] = [place % COLUMNS, Math.floor(place / COLUMNS)].map((index) => (index + 0.5) * CELL);
    context.fillStyle = `rgb(225 255 120 / ${0.1 + 0.9 * glow})`;
    context.beginPath();
    context.arc(x, y, 2 + 6 * glow, 0, 2 * Math.PI);
    context.fill();
  }
  status.value = `${flashes.size} processes, ${count} flashes`;
  requestAnimationFrame(draw);
}

const source = fetch(new URL("fireflies.erl", import.meta.url)).then((response) => response.text());
const vm = await Clause.start({ worker: true });
await vm.load(await source);
const painter = await vm.spawn({
  onMessage([x, y]) {
    flashes.set(y * COLUMNS + x, performance.now());
    count++;
  },
});
const meadow = await vm.call("fireflies", "start", [COLUMNS, ROWS, painter.pid]);

canvas.onclick = ({ offsetX, offsetY }) => {
  const [x, y] = [offsetX, offsetY].map((offset) => Math.floor((offset * COLUMNS) / canvas.clientWidth));
  vm.send(meadow, tuple(atom("swat"), x, y));
};
draw();
