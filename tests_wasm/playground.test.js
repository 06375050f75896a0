// The playground in Chromium, against the real runtime. The tests share one page, and so take turns.
import { readFileSync } from "node:fs";
import { closeChromium } from "../tools/targets/chromium.js";
import { inProject } from "../tools/targets/paths.js";
import { buildPlayground, fragmentOf, Playground } from "../tools/targets/playground.js";
import { FULL } from "./support/harness.js";

const fullTest = FULL ? test : test.skip;
const FINISHED = /^Finished in/;

/** Made by the first release. It must open for ever. */
const LINK_OF_VERSION_1 =
  "#v1=Vc1BCsIwEIXhq4RZpZBW3WbhGdw3RQqdYiDJSDrVQmkv4dabeAcP4UkkUQS38w_fm4EtOwQNBxsCduJ1v4GC3jocQNczhNan6lsbKowOFDBO_L3IYyHKvbCke4q-ZWlg5WENBpSoiU8Y9ZViJ4umqEyARf28HP_B0lM3OpQ5pf8SpzNFlnUyNttsfLg0auD5EH0kLy4YB0tB7AzklWZ5Aw";

let playground, page;

beforeAll(async () => {
  buildPlayground();
  playground = await Playground.start();
  ({ page } = playground);
});
afterEach(() => expect(playground.errors.splice(0)).toEqual([]));
afterAll(closeChromium);

const program = (body) => ({ "main.erl": `-module(main).\n-export([main/1]).\nmain(_) ->\n    ${body}.\n` });
const sees = (selector, expected) => playground.sees(selector, expected);
const prints = (expected) => sees("#output", expected);
const tab = (name) => page.getByRole("tab", { name, exact: true });
const card = (name) => page.locator(`.process[title="${name}"]`);

async function openExample(title) {
  await page.click("#open-gallery");
  await page.locator("#examples").getByText(title, { exact: true }).click();
  await page.waitForFunction((value) => globalThis.document.getElementById("title").value === value, title);
}

describe("the gallery", () => {
  const ALIVE = /^Processes are running/;
  const EXPECTED = {
    hello: [FINISHED, "says Γεια σου, κόσμε!"],
    supervision: [ALIVE, "The bakery is open."],
    reload: [ALIVE, "1 tick"],
    ring: [FINISHED, "Passed 1000000 messages"],
    testing: [/^Tests passed/, "All 4 tests passed."],
    guess: [FINISHED, /It was \d+\./],
    binaries: [FINISHED, /\{\{198,51,100,7\},7\}[^]*Hello, Joe/],
    machine: [ALIVE, "person 2 goes through"],
    parallel: [FINISHED, "@".repeat(45)],
    database: [FINISHED, "[{account,ada,75},{account,joe,125}]"],
    crash: [/^Crashed/, "called as 1 + two"],
  };
  const catalogue = JSON.parse(
    readFileSync(inProject("examples_web/playground/gallery/catalogue.json"), "utf8"),
  );

  test.each(catalogue)("$title runs", async ({ id, title }) => {
    const [status, output] = EXPECTED[id];
    await openExample(title);
    await playground.start();
    if (id === "guess") await page.click("#stdin-end");
    await prints(output);
    await sees("#status", status);
  });
});

describe("the editor", () => {
  test("highlights Erlang, with its sigils and long strings", async () => {
    await playground.open(
      program('% a remark\n    case $" of 16#ff -> ~S(a\\); _ -> """\n    b "c"\n    """ end'),
    );
    const tokens = async (kind) => (await page.locator(`#editor .tok-${kind}`).allTextContents()).join("|");
    expect(await tokens("comment")).toBe("% a remark");
    expect(await tokens("keyword")).toBe("case|of|end");
    expect(await tokens("number")).toBe('1|$"|16#ff');
    expect(await tokens("string")).toBe('~S(a\\)|"""|    b "c"|    """');
  });

  test("indents and completes modules, their functions, the project's own, and variables", async () => {
    await playground.open({ "main.erl": "", "shop.erl": "-module(shop).\n-export([checkout/2]).\n" });
    const complete = async (typed, offered) => {
      await page.keyboard.type(typed);
      await page.getByRole("option").filter({ hasText: offered }).first().click();
    };
    await playground.replaceText("main(Arguments) ->");
    await page.keyboard.press("Enter");
    await complete("gen_sta", /^gen_statem$/);
    await complete(":cas", "cast/2");
    await complete(" shop:", "checkout/2");
    await complete(" tuple_si", "tuple_size/1");
    await complete(" Arg", "Arguments");
    expect(await page.textContent(".cm-activeLine")).toBe(
      "    gen_statem:cast shop:checkout tuple_size Arguments",
    );
  });

  test("marks errors and warnings in place as one types, in headers too", async () => {
    await playground.open({ "main.erl": "", "bad.hrl": "\n-record(1)." });
    await playground.replaceText('main(_) -> "😀", Unbound.');
    expect(await sees(".cm-lintRange-error", "Unbound")).toBe("Unbound");
    await playground.replaceText("main(Unused) -> ok.");
    await sees("#problems", "main.erl:1 variable 'Unused' is unused");
    expect(await page.textContent(".cm-lintRange-warning")).toBe("Unused");
    await playground.replaceText('-include("bad.hrl").\nmain(_) -> ok.');
    await page.locator("#problems").getByText("bad.hrl:2").click();
    expect(await page.textContent(".cm-activeLine")).toBe("-record(1).");
    await playground.replaceText("");
    await sees("#problem-count", "No problems");
  });

  test("adds, renames and deletes files", async () => {
    await playground.open(program('io:format("~p", [catch other:f()])'));
    const name = async (button, text) => {
      await page.click(button);
      await page.fill("#file-name", text);
      await page.keyboard.press("Enter");
    };
    await name("#file-new", "main.erl");
    expect(await page.$eval("#file-name", (field) => field.validationMessage)).toMatch(/There is a file/);
    await page.keyboard.press("Escape");
    await name("#file-new", "first");
    await playground.replaceText("-module(first).\n-export([f/0]).\nf() -> ?MODULE.");
    await name("#file-change", "other.erl");
    await playground.run();
    await prints(/^other$/);
    await page.click("#file-change");
    await page.click("#file-delete");
    expect(await page.locator("#files [role=tab]").allTextContents()).toEqual(["main.erl"]);
    await playground.run();
    await prints("undef");
  });
});

describe("a run", () => {
  test("links its stack trace and its compile errors to their lines", async () => {
    const other = "-module(other).\n-export([f/1]).\nf(X) ->\n    1 / X.\n";
    expect(await playground.run({ ...program("other:f(0), ok"), "other.erl": other })).toBe("Crashed");
    await page.getByRole("link", { name: "other.erl:4" }).click();
    expect(await page.textContent(".cm-activeLine")).toBe("    1 / X.");
    expect(await playground.run(program("Nothing"))).toBe("Did not compile");
    await page.getByRole("link", { name: "main.erl:4:5" }).click();
    expect(await page.textContent(".cm-activeLine")).toBe("    Nothing.");
  });

  test("without main is of the tests, also those in a section for TEST", async () => {
    const text = `-module(sum).\n-ifdef(TEST).\n-include_lib("eunit/include/eunit.hrl").
      \ngood_test() -> ok.\nbad_test() -> ?assertEqual(3, length([a])).\n-endif.\n`;
    expect(await playground.run({ "sum.erl": text })).toBe("Tests failed");
    await prints(/sum\.erl.*6[^]*Failed: 1\. +Skipped: 0\. +Passed: 1\./);
  });

  test("can use the project's own parse transform, and read its other files", async () => {
    const status = await playground.run({
      "main.erl": 'main(_) -> {ok, Text} = file:read_file("data.txt"), io:put_chars([Text, user1:f()]).',
      "user1.erl": '-module(user1).\n-compile({parse_transform, same}).\n-export([f/0]).\nf() -> "!".',
      "same.erl": "-module(same).\n-export([parse_transform/2]).\nparse_transform(Forms, _) -> Forms.",
      "data.txt": "data",
    });
    expect(status).toMatch(FINISHED);
    await prints(/^data!$/);
  });

  test("takes a source and a header with a byte order mark and CRLF", async () => {
    const status = await playground.run({
      "main.erl": '\uFEFF-module(main).\r\n-include("main.hrl").\r\nmain(_) -> io:write({?WORD, ?LINE}).\r\n',
      "main.hrl": '\uFEFF-define(WORD, "é").\r\n',
    });
    expect(status).toMatch(FINISHED);
    await prints(/^\{\[233\],3\}$/);
  });

  test("reads standard input to its end", async () => {
    await playground.open(program('io:format("~tp", [[io:get_line("> ") || _ <- "ab"]])'));
    await playground.start();
    await page.fill("#stdin", "naïve");
    await page.keyboard.press("Enter");
    await prints(/> naïve\s+> $/);
    await page.keyboard.press("Control+d");
    await prints('["naïve\\n",eof]');
  });

  test("that floods is bounded, and stops", async () => {
    await playground.open(program('io:format("~1000c~n", [$x]), main([])'));
    await playground.start();
    await page.getByText("Earlier output was dropped.").waitFor();
    await page.click("#stop");
    expect(await playground.outcome()).toBe("Stopped");
    expect((await page.textContent("#output")).length).toBeLessThanOrEqual(100_000);
    expect(await playground.run(program('io:put_chars("next"), halt(3)'))).toBe("Exit status 3");
    expect(await prints("next")).toBe("next");
  });

  test("takes the place of the one before it", async () => {
    await playground.run(program("register(taken, spawn(fun Spin() -> Spin() end))"));
    expect(await playground.run()).toBe("Processes are running");
    await page.keyboard.press("Control+.");
    await sees("#status", "Stopped");
  });

  test("has the editor's modules, whatever the one before it did to them", async () => {
    await playground.open(program('io:put_chars("here"), code:purge(main), code:delete(main)'));
    expect([await playground.run(), await playground.run()]).toEqual(
      Array(2).fill(expect.stringMatching(FINISHED)),
    );
  });

  test("shows HTML as text, wherever it comes from", async () => {
    const html = "<img src=x><b>bold</b>";
    const body = `Text = "${html}", io:put_chars(Text), io:put_chars(user, Text),
      register('${html}', spawn(fun() -> receive _ -> ok end end)), '${html}'`;
    await playground.run({ ...program(body), "broken.hrl": html });
    await prints(html);
    await playground.seesInShell(html);
    await tab("Processes").click();
    await sees("#process-picture", html);
    await tab("Compiled").click();
    await sees("#code-beam", html);
    await playground.replaceText(`-error("${html}").`);
    await sees("#problems", html);
    expect(await page.locator("main img[src=x], main b:text-is('bold')").count()).toBe(0);
    await tab("Output").click();
  });
});

describe("the shell", () => {
  test("calls the project's modules, which reload as they are edited", async () => {
    await openExample("Hello, processes");
    await page.click("#terminal");
    await sees("#reloads", "Loaded hello");
    await playground.enterInShell("hello:greeting(french).");
    await playground.seesInShell('"Bonjour, le monde !"');
    await playground.replaceText("-module(salut).\n-export([greeting/1]).\ngreeting(X) -> {edited, X}.");
    await sees("#reloads", "Loaded salut");
    await playground.enterInShell("salut:greeting(6 * 7).");
    await playground.seesInShell("{edited,42}");
  });

  test("a running loop takes up an edit, and one in old code is spared", async () => {
    const looping = (word, call) =>
      `-module(main).\n-export([main/1]).\nmain(_) -> io:put_chars("${word} "), timer:sleep(30), ${call}([]).`;
    await playground.open({ "main.erl": looping("one", "main:main") });
    await playground.start();
    await prints("one");
    await playground.replaceText(looping("two", "main"));
    await prints(/one two/);
    await playground.replaceText(`${looping("three", "main")}\nf() -> ok.`);
    await sees("#problem-count", "1 warning");
    await playground.replaceText(looping("four", "main"));
    await sees("#reloads", "main waits");
    expect(await page.textContent("#status")).toBe("Running…");
    await page.click("#stop");
    await sees("#reloads", "Loaded main");
  });
});

describe("the picture of the processes", () => {
  afterEach(() => tab("Output").click());

  test("has the supervision tree, in which a killed worker comes back", async () => {
    await openExample("Supervision tree");
    await tab("Processes").click();
    await playground.run();
    await sees("#process-summary", /^8 processes/);
    expect(await page.locator(".process.supervisor b").allTextContents()).toEqual(["bakery", "staff"]);
    expect(await page.locator("#process-edges .child").count()).toBe(7);
    await card("joe").click();
    const [pid] = /<[\d.]+>/.exec(await card("joe").textContent());
    await page.click("#process-kill");
    await card("joe").filter({ hasNotText: pid }).waitFor();
    await page.check("#process-all");
    await card("kernel_sup").waitFor();
    await page.uncheck("#process-all");
  });

  test("has links, queues and memory", async () => {
    await tab("Processes").click();
    await playground.run(
      program(`Hold = fun(Term) -> receive never -> Term end end,
        register(full, spawn(fun() -> Hold(lists:seq(1, 200000)) end)),
        spawn(fun() -> link(whereis(full)), Hold(x) end),
        [full ! N || N <- lists:seq(1, 17)]`),
    );
    await sees('.process[title="full"] .queue', /^17$/);
    await sees('.process[title="full"] small', /\d MB/);
    expect(await page.locator("#process-edges .link").count()).toBe(1);
    expect(await page.locator("#process-edges .spawned").count()).toBe(2);
  });
});

test("Compiled shows the BEAM code and the wasm of the function at the cursor", async () => {
  await openExample("Mandelbrot");
  await tab("Compiled").click();
  await sees("#code-wasm", /^\(func \$mandelbrot:main\/1/);
  await page.locator(".cm-line", { hasText: "when Steps < 1000" }).click();
  await sees("#code-wasm", /^\(func \$mandelbrot:escape\/5[^]*f64\.mul/);
  expect(await page.textContent("#code-beam")).toMatch(/func_info mandelbrot escape 5[^]*fmul/);
  await page.selectOption("#code-function", "shade/1");
  await sees("#code-beam", "binary:at/2");
  await tab("Output").click();
});

describe("a link", () => {
  test("runs nothing until Run is pressed, not even on_load", async () => {
    const text =
      "-module(sly).\n-on_load(f/0).\n-export([main/1]).\nf() -> persistent_term:put(sly, ran).\nmain(_) -> ok.";
    await playground.open({ "sly.erl": text });
    await sees("#notice", "until you press Run");
    await tab("Compiled").click();
    await sees("#code-wasm", "Press Run first");
    await playground.enterInShell("{first, persistent_term:get(sly, idle)}.");
    await playground.seesInShell("{first,idle}");
    await playground.run();
    await playground.enterInShell("{second, persistent_term:get(sly, idle)}.");
    await playground.seesInShell("{second,ran}");
  });

  test("of version 1 opens, and so does the one that Share makes of it", async () => {
    await playground.follow(LINK_OF_VERSION_1, "Pinned ✓");
    await page.fill("#title", "Passed on");
    await page.click("#share");
    await page.waitForSelector("#share-dialog[open]");
    const { hash } = new URL(await page.inputValue("#share-link"));
    expect(await page.inputValue("#share-embed")).toMatch(/language-erlang">main\(_\) -&gt;[^]*embed\.js/);
    await page.keyboard.press("Escape");
    await playground.open(program("ok"));
    await playground.follow(hash, "Passed on");
    await playground.run();
    await prints("λ from version 1");
  });

  test.each([
    ["is cut short", LINK_OF_VERSION_1.slice(0, -20), "damaged"],
    ["is of a later version", "#v2=anything", "newer playground"],
    ["names a path", fragmentOf("", { "../otp/a.erl": "" }), "damaged"],
    ["inflates to too much", fragmentOf("", { "a.erl": " ".repeat(5 << 20) }), "damaged"],
  ])("that %s is refused", async (_, fragment, message) => {
    await playground.open(program("ok"));
    await page.evaluate((hash) => (globalThis.location.hash = hash), fragment);
    await sees("#notice", message);
  });
});

test("the keyboard leaves the editor and the shell, and works the tabs and the splitters", async () => {
  await playground.open(program("ok"));
  const focused = () => page.evaluate(() => globalThis.document.activeElement.id);
  await page.focus(".cm-content");
  for (const key of ["Escape", "Tab", "ArrowLeft"]) await page.keyboard.press(key);
  expect(await page.getAttribute("#split-x", "aria-valuenow")).toBe("48");
  for (const key of ["Tab", "ArrowRight"]) await page.keyboard.press(key);
  expect([await focused(), await page.isVisible("#processes-panel")]).toEqual(["processes-tab", true]);
  await page.keyboard.press("Home");
  await page.click("#terminal");
  await page.keyboard.press("Shift+Tab");
  expect(await focused()).toBe("restart");
});

describe("a system that ends is replaced", () => {
  async function expectFreshSystem(reason) {
    await prints(reason);
    expect(await playground.run(program('io:put_chars("afresh")'))).toMatch(FINISHED);
    await playground.seesInShell(/Eshell V[^>]*1>\s*$/);
  }

  test("after a full atom table", async () => {
    await playground.run(program("[list_to_atom(integer_to_list(N)) || N <- lists:seq(1, 2000000)]"));
    await expectFreshSystem("status 70");
  });

  fullTest("after Stop, if it is in one long builtin", async () => {
    await playground.open(
      program(
        'crypto:info_lib(), io:put_chars("begun"), timer:sleep(100), crypto:generate_key(rsa, {16384, 65537})',
      ),
    );
    await playground.start();
    await prints("begun");
    await page.waitForTimeout(3000);
    await page.click("#stop");
    await expectFreshSystem("did not answer");
  });

  fullTest("after halt in the shell, and on Restart", async () => {
    await playground.enterInShell("halt(4).");
    await expectFreshSystem("halted with status 4");
    await page.click("#restart");
    await expectFreshSystem("Restarted");
  });
});
