// Running a command in a pseudo-terminal, which script(1) provides.
import { execFileSync } from "node:child_process";
import { startProcess } from "../../tools/targets/process.js";
import { inDirectory, TIMEOUT } from "./harness.js";

const quoted = (word) => `'${word.replaceAll("'", "'\\''")}'`;

/** Output that is waited for piece by piece. */
class Transcript {
  #unread = "";
  #hasEnded = false;
  #onChange = () => {};

  add(text) {
    this.#unread += text;
    this.#onChange();
  }

  end() {
    this.#hasEnded = true;
    this.#onChange();
  }

  /** Gives all up to and with the next `expected`, a string or a regular expression. */
  async until(expected) {
    for (;;) {
      const found = typeof expected === "string" ? expected : expected.exec(this.#unread)?.[0];
      const start = found === undefined ? -1 : this.#unread.indexOf(found);
      if (start >= 0) {
        const read = this.#unread.slice(0, start + found.length);
        this.#unread = this.#unread.slice(read.length);
        return read;
      }
      if (this.#hasEnded) throw new Error(`No ${expected} in ${JSON.stringify(this.#unread)}`);
      await new Promise((resolve) => (this.#onChange = resolve));
    }
  }
}

/** Calls `use` with the terminal of 80 by 24 in which `target` runs. */
export function inTerminal(target, args, use, env = {}) {
  const command = [...target.command, ...args].map(quoted).join(" ");
  const commands = `trap : INT; stty cols 80 rows 24; before=$(stty -g); tty; ${command}; status=$?
    [ "$(stty -g)" = "$before" ] && restored=true || restored=false
    echo "{\\"status\\": $status, \\"restored\\": $restored}"`;
  return inDirectory({}, async (cwd) => {
    const child = startProcess(["script", "--quiet", "--command", commands, "/dev/null"], {
      cwd,
      env: { SHELL: "/bin/sh", TERM: "xterm-256color", HOME: cwd, ...env },
      timeout: TIMEOUT,
    });
    const screen = new Transcript();
    child.stdout.setEncoding("utf8").on("data", (text) => screen.add(text));
    child.on("close", () => screen.end());
    try {
      const device = (await screen.until("\n")).trim();
      const stty = (...settings) => execFileSync("stty", ["-F", device, ...settings], { encoding: "utf8" });
      return await use({
        until: (expected) => screen.until(expected),
        /** Types `keys`, and gives what is shown up to `expected`. */
        type(keys, expected = "") {
          child.stdin.write(keys);
          return screen.until(expected);
        },
        resize: (columns, rows) => stty("cols", String(columns), "rows", String(rows)),
        takesKeys: () => stty("-a").includes("-icanon"),
        /** The exit status, and whether the terminal was left as it had been found. */
        async outcome() {
          await screen.until('{"status"');
          return JSON.parse(`{"status"${await screen.until("}")}`);
        },
      });
    } finally {
      // The command gets SIGHUP when its terminal goes.
      child.kill("SIGKILL");
    }
  });
}
