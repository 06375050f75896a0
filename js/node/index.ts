// The package under Node.
import { pathToFileURL } from "node:url";
import { Worker } from "node:worker_threads";
import { ClauseBase } from "../api/clause.js";
import type { StartOptions } from "../api/options.js";
import { Instance } from "../instance/instance.js";
import type { Launcher } from "../instance/protocol.js";
import { launchInWorker, type WorkerLink } from "../instance/worker_client.js";
import { nodeHost } from "./host.js";

export * from "../api/index.js";

const toUrl = (place: string) => (/^(file|https?):/.test(place) ? new URL(place) : pathToFileURL(place));

function startWorker(): WorkerLink {
  // Some of this process's flags, such as --input-type, would keep a Worker from starting.
  // Tracking misses that a socket has closed its pipe, and would close the number again, whoever has it then.
  const options = { execArgv: [], trackUnmanagedFds: false };
  const worker = new Worker(new URL("./worker.js", import.meta.url), options);
  return {
    send: (batch, transfer) => worker.postMessage(batch, transfer),
    listen: (receive) => worker.on("message", receive),
    onFailure: (fail) => worker.on("error", ({ name, message }) => fail(name, message)),
    terminate: () => worker.terminate(),
  };
}

/** One Erlang system, with its own memory, processes, code and files. */
export class Clause extends ClauseBase {
  static async start(options: StartOptions = {}): Promise<Clause> {
    const launch: Launcher = (settings, events) =>
      options.worker
        ? launchInWorker(startWorker(), settings, events)
        : new Instance(nodeHost, settings, events);
    return new Clause(launch, toUrl, options).started(options);
  }
}
