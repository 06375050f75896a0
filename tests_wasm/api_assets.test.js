// How an instance under Node gets the files of dist/web from a server, at the start and on first use.
import { once } from "node:events";
import { AssetError, Clause } from "../dist/js/node/index.js";
import { inProject } from "../tools/targets/paths.js";
import { failureOf, THREADS, withInstance } from "./support/embedding.js";
import { withSite } from "./support/site.js";

const withAssets = (intercept, use) => withSite(inProject("dist/web"), { intercept }, use);

describe.each(THREADS)("on $thread", ({ worker }) => {
  test("a file that fails on first use is an error that names the fix, and is fetched again", () => {
    let fault;
    const intercept = (path, response) =>
      path === `/${fault?.name}` && response.writeHead(fault.status).end(fault.body);
    return withAssets(intercept, (assets) => {
      const arrived = [];
      const onProgress = ({ asset, loaded, total }) => loaded === total && arrived.push(asset);
      return withInstance({ worker, assets, onProgress }, async (vm) => {
        const source = "main(_) -> ok.";
        for (const [name, status, body, reason, use] of [
          ["language.pack", 404, "", "404", () => vm.eval("1")],
          ["compiler.pack", 200, "something else", "damaged", () => vm.check(source)],
          [
            "eunit.pack",
            200,
            "<!doctype html>",
            "sent HTML",
            () => vm.run(`-include_lib("eunit/include/eunit.hrl"). ${source}`),
          ],
          ["re.wasm", 503, "", "503", () => vm.call("re", "run", ["a", "a"])],
        ]) {
          fault = { name, status, body };
          const error = await failureOf(use());
          expect(error).toBeInstanceOf(AssetError);
          expect(error.message).toMatch(new RegExp(`${assets}/${name} .*${reason}.*option \`assets\``));
          fault = undefined;
          await use();
          expect(arrived).toContain(name);
        }
      });
    });
  });

  test("a signal gives up a start whose download has stalled, and ends the download", async () => {
    const stop = new AbortController();
    let closed;
    const stall = (path, response) => {
      if (path !== "/boot.pack") return false;
      closed = once(response, "close");
      stop.abort("too slow");
      return true;
    };
    await withAssets(stall, async (assets) => {
      await expect(Clause.start({ worker, assets, signal: stop.signal })).rejects.toBe("too slow");
      await closed;
    });
  });
});

test("another module in the place of clause.wasm is an error that names the fix", async () => {
  const assets = (name) => (name === "clause.wasm" ? inProject("dist/web/re.wasm") : undefined);
  await expect(Clause.start({ assets })).rejects.toThrow(/not of this version.*option `assets`/);
});
