// The playground in Chromium, driven as a user would, for the tests and the benchmark.
import { execFileSync } from "node:child_process";
import { deflateRawSync } from "node:zlib";
import { openPage } from "./chromium.js";
import { inProject } from "./paths.js";

/** Not the root, which shows that the site works at any path. */
export const SITE = "/dist/playground/";

const PATIENCE = 120_000;

export function buildPlayground() {
  execFileSync(inProject("node_modules/.bin/vite"), ["build", inProject("examples_web")], { stdio: "pipe" });
}

/** A share link's fragment, made as docs/playground.md describes it. */
export function fragmentOf(title, texts) {
  const files = Object.entries(texts).map(([name, text]) => ({ name, text }));
  return `#v1=${deflateRawSync(JSON.stringify({ title, files })).toString("base64url")}`;
}

export class Playground {
  /** What the page has thrown. */
  errors = [];
  #projects = 0;

  static async start(options = {}) {
    const page = await openPage(SITE, {
      viewport: { width: 1280, height: 800 },
      serviceWorkers: "block",
      ...options,
    });
    const playground = new Playground(page);
    await playground.ready();
    return playground;
  }

  constructor(page) {
    this.page = page;
    page.setDefaultTimeout(PATIENCE);
    page.on("pageerror", (error) => this.errors.push(error.message));
  }

  ready() {
    return this.page.waitForSelector("body[data-ready]");
  }

  /** Waits until an element's text matches, and gives that text. */
  async sees(selector, expected) {
    const element = this.page.locator(selector);
    await element
      .filter({ hasText: expected })
      .waitFor({ state: "attached" })
      .catch(async () => {
        throw new Error(
          `${selector} has not ${expected}, but:\n${(await element.textContent()).slice(-2000)}`,
        );
      });
    return element.textContent();
  }

  async follow(fragment, title) {
    await this.page.evaluate((hash) => (globalThis.location.hash = hash), fragment);
    await this.page.waitForFunction(
      (value) => globalThis.document.getElementById("title").value === value,
      title,
    );
  }

  /** Opens a project from a link. */
  open(files) {
    const title = `Project ${++this.#projects}`;
    return this.follow(fragmentOf(title, files), title);
  }

  async replaceText(text) {
    await this.page.locator(".cm-content").focus();
    await this.page.keyboard.press("Control+a");
    await this.page.keyboard.insertText(text);
  }

  start() {
    return this.page.keyboard.press("Control+Enter");
  }

  /** Waits until `main` is over. */
  async outcome() {
    await this.page.waitForSelector("#status:not([data-phase=running])");
    return this.page.textContent("#status");
  }

  async run(files) {
    if (files) await this.open(files);
    await this.start();
    return this.outcome();
  }

  async enterInShell(line) {
    await this.page.locator("#terminal").click();
    await this.page.keyboard.type(`${line}\n`);
  }

  seesInShell(expected) {
    return this.sees(".xterm-rows", expected);
  }
}
