import { ClauseBase } from "../api/clause.js";
import { AssetError } from "../api/errors.js";
import type { StartOptions } from "../api/options.js";
import { Instance } from "../instance/instance.js";
import type { Launcher } from "../instance/protocol.js";
import { launchInWorker, type WorkerLink } from "../instance/worker_client.js";
import { browserHost } from "./host.js";

const WORKER_ADVICE =
  "serve clause-erlang/dist/js from the page's own origin, or say where browser/worker.js is with the option `workerUrl`";

/** A Worker has no document. */
const toUrl = (place: string) =>
  new URL(place, typeof document === "object" ? document.baseURI : location.href);

function createWorker(url: string | URL | undefined): Worker {
  try {
    // Bundlers look for exactly the second expression.
    return url
      ? new Worker(url, { type: "module" })
      : new Worker(new URL("./worker.js", import.meta.url), { type: "module" });
  } catch (error) {
    throw new AssetError(`Cannot start the Worker (${String(error)}); ${WORKER_ADVICE}`);
  }
}

function startWorker(url: string | URL | undefined): WorkerLink {
  const worker = createWorker(url);
  return {
    send: (batch, transfer) => worker.postMessage(batch, transfer),
    listen: (receive) => worker.addEventListener("message", ({ data }) => receive(data)),
    onFailure: (fail) =>
      worker.addEventListener("error", ({ message }) =>
        message
          ? fail("ClauseError", message)
          : fail("AssetError", `Cannot load the Worker's script; ${WORKER_ADVICE}`),
      ),
    terminate: () => Promise.resolve().then(() => worker.terminate()),
  };
}

/** One Erlang system, with its own memory, processes, code and files. */
export class Clause extends ClauseBase {
  static async start(options: StartOptions = {}): Promise<Clause> {
    const launch: Launcher = (settings, events) =>
      options.worker
        ? launchInWorker(startWorker(options.workerUrl), settings, events)
        : new Instance(browserHost, settings, events);
    return new Clause(launch, toUrl, options).started(options);
  }
}
