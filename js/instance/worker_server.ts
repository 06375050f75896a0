// The Worker's side of an instance in a Worker.
import { type Host, Instance } from "./instance.js";
import type { Events } from "./protocol.js";
import { type Link, Peer, type WorkerCommands, type WorkerEvents } from "./worker_protocol.js";

/** An event weighs its bytes and this much more. */
const WEIGHT_OF_EVENT = 256;
const WEIGHT_BETWEEN_CHECKPOINTS = 1 << 17;

/** Holds Erlang code up while the other thread is more than a checkpoint behind with the events. */
class Throttle {
  #weight = 0;
  #unanswered = 0;
  #held: (() => void) | undefined;

  /** Gives true if a checkpoint is due. */
  add(size: number): boolean {
    this.#weight += size + WEIGHT_OF_EVENT;
    if (this.#weight < WEIGHT_BETWEEN_CHECKPOINTS) return false;
    this.#weight = 0;
    this.#unanswered++;
    return true;
  }

  pass(task: () => void): void {
    this.#held = this.#unanswered > 1 ? task : undefined;
    if (!this.#held) task();
  }

  caughtUp(): void {
    this.#unanswered--;
    if (this.#held) this.pass(this.#held);
  }
}

export function serveInstance(host: Host, parent: Link): void {
  const throttle = new Throttle();
  const weigh = (size: number) => throttle.add(size) && peer.call("checkpoint");
  const events: Events = {
    message(channel, bytes) {
      peer.call("message", channel, peer.given(bytes.slice()));
      weigh(bytes.length);
    },
    output(stream, text) {
      peer.call("output", stream, text);
      weigh(text.length);
    },
    wantsInput: () => peer.call("wantsInput"),
    progress: (progress) => peer.call("progress", progress),
    missedAsset: (message) => peer.call("missedAsset", message),
    ended: (status) => peer.call("ended", status),
    failed: (name, message) => peer.call("failed", name, message),
  };
  const throttled: Host = { ...host, defer: (task) => throttle.pass(() => host.defer(task)) };
  let instance: Instance;
  const peer: Peer<WorkerEvents> = new Peer(parent, {
    start: (settings) => void (instance = new Instance(throttled, settings, events)),
    post: (address, payload) => instance.post(address, payload),
    input: (chunk) => instance.input(chunk),
    type: (keys) => instance.type(keys),
    resize: (cols, rows) => instance.resize(cols, rows),
    caughtUp: () => throttle.caughtUp(),
    stop() {
      peer.call("stopping");
      instance.stop();
    },
  } satisfies WorkerCommands);
}
