// What of the playground's site needs pages of its own: storage, phones, the embed, the examples and Firefox.
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { closeChromium, startServer, withPage } from "../tools/targets/chromium.js";
import { inProject } from "../tools/targets/paths.js";
import { buildPlayground, fragmentOf, Playground, SITE } from "../tools/targets/playground.js";
import { FULL, TIMEOUT } from "./support/harness.js";

/** Stored by the first release. It must open for ever. */
const WORK_OF_VERSION_1 = [
  "clause-playground:work:1-2",
  '{"version":1,"modified":1798761600000,"title":"Kept","files":[{"name":"kept.erl","text":"main(_) -> io:put_chars(\\"kept\\")."}]}',
];

beforeAll(buildPlayground);
afterAll(closeChromium);

const siteOn = (server) => `http://127.0.0.1:${server.address().port}${SITE}`;

async function withOwnPage(options, use) {
  const own = await Playground.start(options);
  try {
    await use(own, own.page);
    expect(own.errors).toEqual([]);
  } finally {
    await own.page.close();
  }
}

test("the site has the licence notices of the runtime and of its packages, which it does not keep offline", () => {
  const read = (name) => readFileSync(inProject("dist/playground", name), "utf8");
  expect(read("NOTICES.txt")).toMatch(/Ericsson AB.*@codemirror\/view.*Marijn Haverbeke.*@xterm\/xterm/s);
  expect(read("service_worker.js")).not.toContain("NOTICES");
});

test("the site has the licence of each font that it ships", () => {
  const fonts = readdirSync(inProject("dist/playground/assets"))
    .filter((name) => /\.(woff2?|[ot]tf)$/.test(name))
    .map((name) => name.replace(/-latin-.*/, ""));
  expect(fonts.sort()).toEqual(["inter", "jetbrains-mono"]);
  const notices = readFileSync(inProject("dist/playground/NOTICES.txt"), "utf8");
  for (const font of fonts) {
    const licence = readFileSync(inProject("node_modules/@fontsource-variable", font, "LICENSE"), "utf8");
    expect(notices).toContain(licence.trim());
  }
});

test("work is kept across reloads, in the format of version 1; the theme too", async () => {
  await withOwnPage({ colorScheme: "dark" }, async (own, page) => {
    const background = () => page.$eval("body", (body) => globalThis.getComputedStyle(body).backgroundColor);
    const later = ["clause-playground:work:later", '{"version":2}'];
    expect(await background()).toBe("rgb(21, 23, 28)");
    await page.click("#theme");
    await page.evaluate(
      (all) => all.forEach((entry) => localStorage.setItem(...entry)),
      [WORK_OF_VERSION_1, later],
    );
    await page.reload();
    await own.sees(".cm-content", 'io:put_chars("kept")');
    await own.replaceText('main(_) -> io:put_chars("changed").');
    await own.follow("#example=ring", "100,000 processes");
    await page.reload();
    await page.click("#open-gallery");
    await page.locator("#work .card", { hasText: "Kept" }).click();
    await own.sees(".cm-content", "changed");
    expect(await background()).toBe("rgb(255, 255, 255)");
    const stored = await page.evaluate(() => ({ ...localStorage }));
    expect(stored[later[0]]).toBe(later[1]);
    expect(Object.keys(JSON.parse(stored[WORK_OF_VERSION_1[0]]))).toEqual([
      "version",
      "modified",
      "title",
      "files",
    ]);

    // A frame stands for another tab.
    await page.evaluate((entry) => {
      const { document } = globalThis;
      document.body
        .appendChild(document.createElement("iframe"))
        .contentWindow.localStorage.setItem(...entry);
    }, WORK_OF_VERSION_1);
    await own.sees("#saved", "another tab");
    await own.replaceText("% a copy");
    const values = await page.evaluate(() => Object.values(localStorage));
    expect(values).toEqual(
      expect.arrayContaining([WORK_OF_VERSION_1[1], expect.stringContaining("% a copy")]),
    );
  });
});

test("on a phone, and offline after the first visit", async () => {
  const phone = {
    viewport: { width: 360, height: 740 },
    isMobile: true,
    hasTouch: true,
    serviceWorkers: "allow",
  };
  await withOwnPage(phone, async (own, page) => {
    const server = await startServer();
    await page.goto(`${siteOn(server)}#example=database`);
    await page.waitForFunction(() => navigator.serviceWorker.controller);
    server.close().closeAllConnections();
    await page.reload();
    await own.ready();
    await page.tap("#run");
    await own.sees("#output", "{account,joe,125}");
    expect([await page.isVisible("#output"), await page.isVisible("#editor")]).toEqual([true, false]);
    await page.tap("#code-tab");
    await own.sees("#code-wasm", "(func");
    await page.tap("#shell-tab");
    await own.enterInShell("6 * 7.");
    await own.seesInShell("42");
    const { x, width } = await page.locator("#theme").boundingBox();
    expect(x + width).toBeLessThanOrEqual(360);
  });
});

test("the embed makes a code block on a page of another origin runnable", async () => {
  const server = await startServer();
  const script = `${siteOn(server)}embed.js`;
  await withPage("/", async (host) => {
    host.setDefaultTimeout(TIMEOUT);
    const code = 'main(_) -&gt; io:put_chars("&lt;b&gt;embedded").';
    await host.setContent(
      `<pre><code class="language-erlang">${code}</code></pre><script src="${script}"></script>`,
    );
    expect(host.frames()).toHaveLength(1);
    await host.getByRole("button", { name: "Run" }).click();
    const frame = host.frameLocator("iframe");
    await frame.locator("#output", { hasText: "<b>embedded" }).waitFor();
    await frame.locator(".cm-content").fill('main(_) -> io:put_chars("edited").');
    await frame.locator("#run").click();
    await frame.locator("#output", { hasText: "edited" }).waitFor();
    expect(await frame.locator("#open").getAttribute("href")).toMatch(/^\.\/#v1=/);
    await host.waitForFunction(() => globalThis.document.querySelector("iframe").clientHeight > 100);
  }).finally(() => server.close());
});

// As they are written, and as the site has them.
describe.each(FULL ? ["/examples_web/", SITE] : ["/examples_web/"])(
  "the embedding examples in %s",
  (folder) => {
    test("a thousand processes draw on a canvas", () =>
      withPage(`${folder}fireflies.html`, async (page) => {
        await new Playground(page).sees("#status", /^1000 processes/);
        const lit = await page.$eval(
          "canvas",
          (canvas) => canvas.getContext("2d").getImageData(12, 12, 1, 1).data[3],
        );
        expect(lit).toBeGreaterThan(0);
      }));

    test("a form calls a gen_server, which calls back", () =>
      withPage(`${folder}auction.html`, async (page) => {
        const example = new Playground(page);
        await page.fill("#name", "<i>Ada");
        await page.click("#bid");
        await example.sees("#news", "<i>Ada bids 10.");
        await example.sees("#status", "Yours is the best bid.");
      }));
  },
);

(FULL ? test : test.skip)("in Firefox it runs a program and the shell", async () => {
  const executablePath = execFileSync(inProject("tools/install/firefox.sh"), { encoding: "utf8" }).trim();
  const { launch } = await import("puppeteer-core");
  const browser = await launch({
    browser: "firefox",
    executablePath,
    timeout: TIMEOUT,
  });
  const server = await startServer();
  try {
    const fragment = fragmentOf("", { "main.erl": 'main(_) -> io:put_chars("λ in Firefox").' });
    const fox = await browser.newPage();
    const until = (selector, text) =>
      fox.waitForFunction(
        (where, what) => globalThis.document.querySelector(where)?.textContent.includes(what),
        { timeout: TIMEOUT },
        selector,
        text,
      );
    await fox.setViewport({ width: 1280, height: 800 });
    await fox.goto(siteOn(server) + fragment);
    await until(".xterm-rows", "1>");
    await fox.click("#run");
    await until("#status", "Finished");
    await fox.click("#terminal");
    await fox.keyboard.type("16 * 111.\n");
    await until(".xterm-rows", "1776");
    expect(await fox.$eval("#output", (output) => output.textContent)).toBe("λ in Firefox");
  } finally {
    await browser.close();
    server.close();
  }
});
