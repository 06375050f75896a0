// The API's end of the protocol that library/clause_js.erl describes.
import type { Commands, Events, Launcher, Settings } from "../instance/protocol.js";
import { decode } from "../terms/decoder.js";
import { encode } from "../terms/encoder.js";
import { type Atom, atom, type Pid, type Term, type Tuple, tuple, type Value } from "../terms/values.js";
import { AssetError, ExitError, reviveFailure, StorageError, toErlangError } from "./errors.js";
import { type Limits, watchLimits } from "./limits.js";

const READY_CHANNEL = 0;
export const INVOCATION_CHANNEL = 1;
export const PORT_CHANNEL = 2;
const FIRST_REQUEST_CHANNEL = 3;

export const NEW = atom("new");
/** A new process with a group leader of its own, by which all that it spawns can be found. */
const STOPPABLE = atom("stoppable");
/** How Erlang code fails when a module or file of a missing asset is used. */
const SYMPTOM_OF_MISSING_ASSET = /\bundef|\beio\b/;

const [SERVER, REQUEST, ABORT, RETURNED, RAISED] = [
  atom("clause_js"),
  atom("request"),
  atom("abort"),
  atom("returned"),
  atom("raised"),
];

export interface RequestOptions extends Limits {
  strings?: boolean | undefined;
  /** The process that is to make the call; by default a new one. */
  process?: Pid | Atom;
  /** With it, the function gets the request's channel before its arguments, and may emit events there. */
  onEvent?: (event: Tuple) => void;
}

interface Channel {
  strings: boolean;
  receive(message: Tuple): void;
  fail(error: unknown): void;
}

export type StreamEvents = Omit<Events, "message" | "missedAsset" | "ended" | "failed">;

export class Connection {
  readonly ready: Promise<void>;
  /** Gives the exit status. Rejects if the instance could not start, or on an internal error. */
  readonly ended: Promise<number>;

  readonly #channels = new Map<number, Channel>();
  #nextChannel = FIRST_REQUEST_CHANNEL;
  /** Dropped at the end, and with it the instance's memory. */
  #commands: Commands | undefined;
  #closure: Error | undefined;
  #lastMiss: { message: string } | undefined;

  constructor(
    launch: Launcher,
    settings: Settings,
    streams: StreamEvents,
    readonly defaults: { timeLimit: number | undefined; strings: boolean },
  ) {
    // Only until Erlang has started.
    let complaint: string | undefined = "";
    this.ready = new Promise((resolve, fail) => {
      const receive = () => {
        complaint = undefined;
        resolve();
      };
      this.#channels.set(READY_CHANNEL, { strings: false, receive, fail });
    });
    let events!: Events;
    this.ended = new Promise((resolve, reject) => {
      events = {
        ...streams,
        output(stream, text) {
          if (complaint !== undefined && stream !== "stdout") complaint += text;
          streams.output(stream, text);
        },
        message: (channel, bytes) => this.#receive(channel, bytes),
        missedAsset: (message) => (this.#lastMiss = { message }),
        ended: (status) => {
          this.#close(new ExitError(status, complaint));
          resolve(status);
        },
        failed: (name, message) => {
          const error = reviveFailure(name, message);
          this.#close(error);
          reject(error);
        },
      };
    });
    // Every call rejects too, so nobody has to watch this.
    this.ended.catch(() => undefined);
    this.#commands = launch(settings, events);
  }

  get commands(): Commands | undefined {
    return this.#commands;
  }

  request(module: string, name: string, args: readonly Value[], options: RequestOptions = {}): Promise<Term> {
    return new Promise((resolve, reject) => {
      if (this.#closure) throw this.#closure;
      const {
        signal,
        timeLimit = this.defaults.timeLimit ?? Infinity,
        process = signal || timeLimit < Infinity ? STOPPABLE : NEW,
        strings = this.defaults.strings,
        onEvent,
      } = options;
      const channel = this.#nextChannel++;
      const payload = encode(tuple(atom(module), atom(name), onEvent ? [channel, ...args] : args));
      const settle = <T>(conclude: (outcome: T) => void, outcome: T) => {
        release();
        this.#channels.delete(channel);
        conclude(outcome);
      };
      const fail = (reason: unknown) => {
        this.#postToServer(tuple(ABORT, channel), new Uint8Array());
        settle(reject, reason);
      };
      const blameAssets = this.watchAssets();
      const explain = (error: Error) =>
        SYMPTOM_OF_MISSING_ASSET.test(error.message) ? blameAssets(error) : error;
      const receive = (message: Tuple) => {
        const [kind, content] = message.elements;
        if (kind === RETURNED) settle(resolve, content);
        else if (kind === RAISED) settle(reject, explain(toErlangError(content)));
        else onEvent?.(message);
      };
      const release = watchLimits({ signal, timeLimit }, fail);
      this.#channels.set(channel, { strings, receive, fail });
      this.#postToServer(tuple(REQUEST, channel, process), payload);
    });
  }

  /** Gives a function that makes an error the cause of an AssetError, if an asset has been missed since now. */
  watchAssets(): (cause: Error) => Error {
    const before = this.#lastMiss;
    return (cause) =>
      this.#lastMiss === before ? cause : new AssetError(this.#lastMiss?.message, { cause });
  }

  /** `address` is from clause_js:return_address/1. */
  answer(address: Term, value: Value): void {
    this.#commands?.post(address as Uint8Array, encode(value));
  }

  listen(channel: number, receive: (message: Tuple) => void, strings = this.defaults.strings): void {
    this.#channels.set(channel, { strings, receive, fail: () => undefined });
  }

  async dispose(): Promise<void> {
    const wasRunning = !this.#closure;
    this.#commands?.stop();
    this.#close(new ExitError());
    await this.ended.catch((error: unknown) => {
      if (wasRunning && error instanceof StorageError) throw error;
    });
  }

  #postToServer(tag: Value, payload: Uint8Array): void {
    this.#commands?.post(encode(tuple(SERVER, tag)), payload);
  }

  /** Erlang code can emit anything on any channel, and nothing may be thrown back into it. */
  #receive(number: number, bytes: Uint8Array): void {
    const channel = this.#channels.get(number);
    try {
      channel?.receive(decode(bytes, channel.strings) as Tuple);
    } catch (error) {
      channel?.fail(error);
    }
  }

  #close(error: Error): void {
    this.#closure ??= error;
    this.#commands = undefined;
    for (const channel of this.#channels.values()) channel.fail(this.#closure);
    this.#channels.clear();
  }
}
