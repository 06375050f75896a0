// The shell and raw mode in a pseudo-terminal. What OTP does as well is run on OTP too.
import { setTimeout as sleep } from "node:timers/promises";
import { commandTarget, native, node, wasi } from "../tools/targets/index.js";
import { run, success } from "./support/harness.js";
import { BEAM_DIRECTORY, beamOf } from "./support/programs.js";
import { inTerminal } from "./support/terminal.js";

const otp = commandTarget("OTP", undefined, ["erl"]);
const [UP, LEFT, END, INTERRUPT, SWITCH] = ["\x1b[A", "\x1b[D", "\x05", "\x03", "\x07"];
const MENU = "(d)istribution";
const fixture = (name) => ["-noshell", "-pa", BEAM_DIRECTORY, "-run", "console", "main", name];

/** The shell does not say when the break menu has gone. */
async function leaveMenu(terminal, keys, expected) {
  const shown = await terminal.type(keys, expected);
  while (!terminal.takesKeys()) await sleep(20);
  return shown;
}

describe.each([native, node, otp])("on $name", (target) => {
  test.concurrent("the shell edits, completes, recalls, switches jobs and survives a crash", async () => {
    await inTerminal(target, [], async (terminal) => {
      await terminal.until("1> ");
      await terminal.type(`600 + 1.${LEFT.repeat(6)}6\r`, /6061\r\n2> /);
      await terminal.type("lists:dupl\t", "icate(");
      await terminal.type("2, 7000).\r", /\[7000,7000\]\r\n3> /);
      await terminal.type(UP, "lists:duplicate(2, 7000).");
      await terminal.type("\r", /\[7000,7000\]\r\n4> /);
      // The wide character takes two columns, and the accent none.
      await terminal.type('"一e\u0301', "\u0301");
      expect(await terminal.type(`${LEFT}${LEFT}x`, "x")).toBe("\b\b\bx");
      await terminal.type(`${END}".\r`, /\[120,19968,101,769\]\r\n5> /);

      terminal.resize(100, 30);
      // Node learns the size from SIGWINCH, which keys can overtake.
      await terminal.type("(fun Wait() -> io:rows() == {ok, 30} orelse Wait() end)().\r", /true\r\n6> /);
      await terminal.type(
        "{io:columns(), io:rows(), io_ansi:enabled()}.\r",
        /{{ok,100},{ok,30},true}\r\n7> /,
      );

      await terminal.type(SWITCH, "--> ");
      await terminal.type("s\r", "--> ");
      await terminal.type("j\r", /2\* {shell,start,\[\]}[^]*--> /);
      await terminal.type("c\r", "1> ");
      await terminal.type("exit(group_leader(), kill).\r", /Shell process terminated![^]*1> /);
      await terminal.type("halt(3).\r");
      expect(await terminal.outcome()).toEqual({ status: 3, restored: true });
    });
  });

  test.concurrent("with +Bc, ^C interrupts the evaluation", async () => {
    await inTerminal(target, ["+Bc"], async (terminal) => {
      await terminal.until("1> ");
      await terminal.type('io:format("~w~n", [6 * 7]), timer:sleep(infinity).\r', "42");
      await terminal.type(INTERRUPT, "exception exit: killed");
    });
  });

  test.concurrent("a program reads lines, a password and single keys", async () => {
    await inTerminal(target, fixture("keys"), async (terminal) => {
      await terminal.until("name? ");
      expect(await terminal.type("Jx\x7foe\r", "password? ")).toContain('"Joe\\n"');
      expect(await terminal.type("secret\r", "key? ")).toMatch(/^\s*6\s+key\? $/);
      await terminal.type("q", '"q"');
      expect(await terminal.outcome()).toEqual({ status: 0, restored: true });
    });
  });

  test.concurrent("a program starts the shell later", async () => {
    await inTerminal(target, fixture("shell"), async (terminal) => {
      await terminal.until("1> ");
      await terminal.type("lists:dupl\t", "icate(");
    });
  });
});

describe.each([native, node])("on $name", (target) => {
  test.concurrent("^C opens the break menu, and a second one ends the system", async () => {
    await inTerminal(target, [], async (terminal) => {
      await terminal.until("1> ");
      await terminal.type("ets:new(marked, [named_table]), register(evaluator, self()).\r", /true\r\n2> /);
      for (const [choice, expected] of [
        ["v", /emulator version \d+/],
        ["p", "Name: evaluator"],
        ["i", /=memory\s+total: \d+/],
        ["D", "Name: marked"],
        ["l", "user_drv"],
        ["c", ""],
      ]) {
        await terminal.type(INTERRUPT, MENU);
        expect(terminal.takesKeys()).toBe(false);
        await leaveMenu(terminal, `${choice}\r`, expected);
      }
      await terminal.type("6 * 7.\r", /42\r\n3> /);
      await terminal.type(INTERRUPT, MENU);
      await terminal.type(INTERRUPT);
      expect(await terminal.outcome()).toEqual({ status: 0, restored: true });
    });
  });

  test.concurrent("the break menu kills the process that is chosen", async () => {
    await inTerminal(target, fixture("spin"), async (terminal) => {
      await terminal.until("spinning");
      await terminal.type(INTERRUPT, MENU);
      expect(await terminal.type("k\r", "(r)eturn:")).toContain("Name: spinner");
      await terminal.type("k\r", "(r)eturn:");
      await terminal.type("r\r", "killed");
    });
  });

  test.concurrent.each([
    ["^C", (terminal) => terminal.type(INTERRUPT), 130],
    ["a fatal signal", (_, pid) => process.kill(pid, "SIGUSR2"), 140],
    ["an abort", (terminal) => terminal.type("a"), 134],
  ])("%s leaves the terminal of a script as it was", async (_, end, status) => {
    await inTerminal(target, [beamOf("console"), "abort"], async (terminal) => {
      await end(terminal, parseInt(await terminal.until(" is raw")));
      expect(await terminal.outcome()).toEqual({ status, restored: true });
    });
  });
});

test.concurrent.each([
  { target: wasi, TERM: "xterm-256color" },
  { target: native, TERM: "unheard-of" },
])("on $target.name with TERM=$TERM the shell reads whole lines", async ({ target, TERM }) => {
  const session = async (terminal) => {
    await terminal.until("1> ");
    expect(terminal.takesKeys()).toBe(false);
    await terminal.type("6 * 8\x7f7.\r", /42\r\n2> /);
    await terminal.type("exit(self(), kill).\r", /killed\r\n\d> /);
    await terminal.type("halt().\r");
    expect(await terminal.outcome()).toEqual({ status: 0, restored: true });
  };
  await inTerminal(target, [], session, { TERM });
});

test.concurrent.each(["xterm-256color", "linux", "vt100"])(
  "the capabilities of %s are OTP's",
  async (TERM) => {
    const options = { env: { TERM, TERMINFO: "/lib/terminfo" } };
    const { stdout } = await run(otp, fixture("capabilities"), options);
    expect(stdout).toContain("cup");
    for (const target of [native, node, wasi])
      expect(await run(target, fixture("capabilities"), options)).toEqual(success(stdout));
  },
);
