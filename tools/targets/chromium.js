// Headless Chromium, and a server on the loopback interface for it that sends no COOP or COEP header.
import { once } from "node:events";
import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { delimiter, extname, join } from "node:path";
import { inProject } from "./paths.js";

const CONTENT_TYPES = {
  ".html": "text/html",
  ".css": "text/css",
  ".js": "text/javascript",
  ".svg": "image/svg+xml",
  ".wasm": "application/wasm",
};
const SERVED = /^\/(dist|examples_web)\//;
const QUIET_FLAGS = [
  "--disable-gpu",
  "--disable-quic",
  "--no-first-run",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
];

async function serve(request, response) {
  const { pathname } = new URL(request.url, "http://localhost");
  if (pathname === "/")
    return response.writeHead(200, { "Content-Type": "text/html" }).end("<!doctype html>");
  const path = pathname.replace(/\/$/, "/index.html");
  const contents = SERVED.test(path) && (await readFile(inProject(path)).catch(() => null));
  if (!contents) return response.writeHead(404).end();
  response.writeHead(200, { "Content-Type": CONTENT_TYPES[extname(path)] ?? "application/octet-stream" });
  response.end(contents);
}

/** A server of dist/ and examples_web/, on a port of its own. */
export async function startServer() {
  const server = createServer(serve).listen(0, "127.0.0.1");
  await once(server, "listening");
  return server;
}

function findChromium() {
  const found = process.env.PATH.split(delimiter)
    .map((directory) => join(directory, "chromium"))
    .find(existsSync);
  if (!found) throw new Error("There is no chromium on PATH; ./dev setup installs one.");
  return found;
}

async function launch() {
  const { chromium } = await import("playwright-core");
  const browser = await chromium.launch({ executablePath: findChromium(), args: QUIET_FLAGS });
  return { browser, server: await startServer() };
}

let session;

/** A page at `path` with storage of its own. The browser starts on first use and stays until closeChromium. */
export async function openPage(path, options) {
  const { browser, server } = await (session ??= launch());
  const page = await browser.newPage(options);
  await page.goto(`http://127.0.0.1:${server.address().port}${path}`);
  return page;
}

/** Calls `use` with such a page, and closes it afterwards. */
export async function withPage(path, use) {
  const page = await openPage(path);
  try {
    return await use(page);
  } finally {
    await page.close();
  }
}

export async function closeChromium() {
  if (!session) return;
  const { browser, server } = await session;
  session = undefined;
  await browser.close();
  server.close();
}

/** Runs in the page. */
async function runInPage({ args, encodedFiles, input, env }) {
  const { start } = await import("/dist/js/browser/index.js");
  const decode = (base64) => Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
  const output = { stdout: "", stderr: "" };
  const runtime = await start(args, {
    files: Object.fromEntries(encodedFiles.map(([name, contents]) => [name, decode(contents)])),
    stdin: input,
    environment: env,
    stdout: (text) => (output.stdout += text),
    stderr: (text) => (output.stderr += text),
  });
  const status = await runtime.exited;
  return { status, ...output };
}

/** The program sees a copy of the files below `cwd`. */
export function runInChromium(args, { cwd, input, env }) {
  const encodedFiles = readdirSync(cwd, { recursive: true })
    .filter((name) => statSync(join(cwd, name)).isFile())
    .map((name) => [name, readFileSync(join(cwd, name), "base64")]);
  return withPage("/", (page) => page.evaluate(runInPage, { args, encodedFiles, input, env }));
}
