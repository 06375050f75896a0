import { ClauseBase } from "../api/clause.js";
import type { StartOptions } from "../api/options.js";
import { Instance } from "../instance/instance.js";
import type { Launcher } from "../instance/protocol.js";
import { launchInWorker, type WorkerLink } from "../instance/worker_client.js";
import { browserHost } from "./host.js";

function startWorker(): WorkerLink {
  // Bundlers look for exactly this expression.
  const worker = new Worker(new URL("./worker.js", import.meta.url), { type: "module" });
  return {
    send: (batch, transfer) => worker.postMessage(batch, transfer),
    listen: (receive) => worker.addEventListener("message", ({ data }) => receive(data)),
    onFailure: (fail) =>
      worker.addEventListener("error", ({ message }) =>
        fail("ClauseError", message || "Cannot load the Worker's script"),
      ),
    terminate: () => Promise.resolve(worker.terminate()),
  };
}

/** One Erlang system, with its own memory, processes, code and files. */
export class Clause extends ClauseBase {
  static async start(options: StartOptions = {}): Promise<Clause> {
    const launch: Launcher = (settings, events) =>
      options.worker
        ? launchInWorker(startWorker(), settings, events)
        : new Instance(browserHost, settings, events);
    return new Clause(launch, options).started(options);
  }
}
