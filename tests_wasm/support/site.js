import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";

const CONTENT_TYPES = { ".html": "text/html", ".js": "text/javascript", ".wasm": "application/wasm" };

const STRICT_POLICY = "script-src 'self' 'wasm-unsafe-eval'";

/**
 * Calls `use` with the origin of a server on the loopback interface. A path that ends in "/" is an empty page.
 * `intercept` may answer a request itself, and then gives true.
 */
export async function withSite(root, { policy = STRICT_POLICY, intercept = () => false }, use) {
  const server = createServer(async (request, response) => {
    const { pathname } = new URL(request.url, "http://localhost");
    response.setHeader("Content-Security-Policy", policy);
    if (await intercept(pathname, response)) return;
    const isPage = pathname.endsWith("/");
    const contents = isPage ? "<!doctype html>" : await readFile(join(root, pathname)).catch(() => null);
    response.statusCode = contents ? 200 : 404;
    response.setHeader("Content-Type", CONTENT_TYPES[isPage ? ".html" : extname(pathname)] ?? "text/plain");
    response.end(contents);
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  try {
    return await use(`http://127.0.0.1:${server.address().port}`);
  } finally {
    server.closeAllConnections();
    server.close();
  }
}
