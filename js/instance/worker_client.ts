// The API's side of an instance in a Worker.
import type { Commands, Events, Settings } from "./protocol.js";
import { type Link, Peer, type WorkerCommands, type WorkerEvents } from "./worker_protocol.js";

export interface WorkerLink extends Link {
  /** The Worker could not start, or has crashed. */
  onFailure(fail: (name: string, message: string) => void): void;
  terminate(): Promise<unknown>;
}

/** A Worker that takes longer to answer `stop` is taken to be in one long builtin. */
const PATIENCE_MILLISECONDS = 1000;

export function launchInWorker(worker: WorkerLink, settings: Settings, events: Events): Commands {
  let patience: ReturnType<typeof setTimeout> | undefined;
  let termination: Promise<void> | undefined;
  const terminate = (report: () => void) => {
    clearTimeout(patience);
    termination ??= worker.terminate().then(report);
  };
  const failed = (name: string, message: string) => terminate(() => events.failed(name, message));
  const ended = (status: number) => terminate(() => events.ended(status));
  const peer: Peer<WorkerCommands> = new Peer(worker, {
    ...events,
    ended,
    failed,
    checkpoint: () => peer.call("caughtUp"),
    stopping: () => clearTimeout(patience),
  } satisfies WorkerEvents);
  const abandon = () => {
    const hasStore = Object.values(settings.mounts).some((mount) => "store" in mount && !mount.readOnly);
    if (hasStore) failed("StorageError", "The Worker was stuck, so changes that were not synced may be lost");
    else ended(0);
  };
  worker.onFailure(failed);
  peer.call("start", settings);
  return {
    post: (address, payload) => peer.call("post", address, peer.given(payload)),
    input: (chunk) => peer.call("input", chunk),
    type: (keys) => peer.call("type", keys),
    resize: (cols, rows) => peer.call("resize", cols, rows),
    stop() {
      peer.call("stop");
      if (!termination) patience ??= setTimeout(abandon, PATIENCE_MILLISECONDS);
    },
  };
}
