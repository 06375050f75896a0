// What EmulatedTerminal does in the kernel's stead.
import { jest } from "@jest/globals";
import { EmulatedTerminal } from "../dist/js/runtime/emulated_terminal.js";

function emulate() {
  const listeners = {};
  const subscribe = (name) => (listener) => {
    listeners[name] = listener;
    return { dispose: () => delete listeners[name] };
  };
  let shown = "";
  const screen = {
    cols: 80,
    rows: 24,
    write: (text) => (shown += text),
    onData: subscribe("type"),
    onResize: subscribe("resize"),
  };
  const kill = jest.fn();
  const terminal = new EmulatedTerminal(screen, kill);
  const input = terminal.parts.openStdin()[Symbol.asyncIterator]();
  async function read() {
    const { done, value } = await input.next();
    return done ? null : Buffer.from(value).toString() || read();
  }
  return {
    ...terminal.parts,
    terminal,
    screen,
    listeners,
    kill,
    read,
    shown: () => Promise.resolve().then(() => shown),
  };
}

test("a line is echoed and edited before it is read, and ^D ends the input", async () => {
  const { listeners, stdout, read, shown } = emulate();
  stdout.write(Buffer.from("λ\n"));
  listeners.type("no\x15ax\x7fb\r");
  expect(await read()).toBe("ab\n");
  expect(await shown()).toBe("λ\r\nno\b \b\b \bax\b \bb\r\n");
  listeners.type("\x04");
  expect(await read()).toBe(null);
});

test("keys pass as they are, and so does output", async () => {
  const { listeners, terminals, stdout, read, shown } = emulate();
  terminals.setMode("all keys");
  listeners.type("\x1b[A\r\x03");
  stdout.write(Buffer.from("\n"));
  expect([await read(), await shown()]).toEqual(["\x1b[A\r\x03", "\n"]);
});

test("^C and resizing are signals, and a ^C that is not handled kills", () => {
  const { listeners, terminals, signals, screen, kill } = emulate();
  const seen = [];
  for (const name of ["SIGINT", "SIGWINCH"]) signals.setHandler(name, () => seen.push(name));
  terminals.setMode("keys");
  listeners.type("\x03");
  screen.cols = 100;
  listeners.resize();
  expect([seen, terminals.size(1)]).toEqual([["SIGINT", "SIGWINCH"], { columns: 100, rows: 24 }]);
  signals.setHandler("SIGINT", null);
  listeners.type("\x03");
  expect(kill.mock.calls).toEqual([[130]]);
});
