#!/usr/bin/env node
// The `clause` command. The core parses the command line, so that it is the same on every target.
import { Runtime } from "../runtime/runtime.js";
import { ownAssets } from "./assets.js";
import { nodePlatform } from "./platform.js";

/** What a shell reports when the native program aborts. */
const ABORTED = 134;

// `clause build` reads them.
process.env["CLAUSE_RUNTIMES"] ??= `${import.meta.dirname}/../../runtime`;

/**
 * process.exit can hang: it joins V8's compiler threads, of which one may be waiting for this thread to collect.
 * So Node is left to end by itself, and is made to only if something still holds it once it has been idle.
 */
function end(status: number): void {
  process.exitCode = status;
  setTimeout(() => process.exit(), 20).unref();
}

// No top-level await, as tools/bundle_command.js makes CommonJS of this.
Runtime.start(ownAssets, nodePlatform(), process.argv.slice(2))
  .then((runtime) => runtime.exited)
  .then(end, (error: unknown) => {
    console.error("clause:", error);
    end(ABORTED);
  });
