import { atom, type Pid, type Term, type Tuple, tuple, type Value } from "../terms/values.js";
import { evaluate } from "./code.js";
import type { Connection, RequestOptions } from "./connection.js";
import { ClauseError, ErlangError } from "./errors.js";
import { unlessAborted, withinLimits } from "./limits.js";
import type { CallOptions, EvalOptions, ProcessOptions } from "./options.js";
import { Queue } from "./queue.js";

const STARTED = atom("started");

/**
 * An Erlang process that JavaScript drives. Its messages come here, and calls can be made in it. It keeps its
 * variables, dictionary, tables, ports, links and monitors from one call to the next.
 */
export class Process implements AsyncIterable<Term> {
  /** Gives its exit reason, which is `shutdown` after `close` or when the instance has ended. */
  readonly exited: Promise<Term>;

  readonly #connection: Connection;
  readonly #messages: Queue<Term>;
  #lastCall: Promise<unknown> = Promise.resolve();

  /** @internal */
  static start(connection: Connection, { name, onMessage }: ProcessOptions): Promise<Process> {
    return new Promise((resolve, reject) => {
      const messages = new Queue<Term>();
      const onEvent = ([kind, content]: Tuple) => {
        if (kind === STARTED) resolve(new Process(connection, content as Pid, messages, life));
        else if (onMessage) queueMicrotask(() => onMessage(content));
        else messages.put(content);
      };
      const args = [name === undefined ? undefined : atom(name)];
      const life = connection.request("clause_js", "serve", args, { onEvent, timeLimit: Infinity });
      life.catch(reject);
    });
  }

  private constructor(
    connection: Connection,
    readonly pid: Pid,
    messages: Queue<Term>,
    life: Promise<Term>,
  ) {
    this.#connection = connection;
    this.#messages = messages;
    this.exited = life
      .catch((error: unknown) => (error instanceof ErlangError ? error.reason : atom("shutdown")))
      .finally(() => messages.end());
  }

  /** The next message. Giving up by `signal` or `timeLimit` leaves the process as it is. */
  receive<Message = Term>(options: Omit<CallOptions, "strings"> = {}): Promise<Message> {
    return withinLimits(options, async (signal) => {
      const next = await this.#messages.take(signal);
      if (!next.done) return next.value as Message;
      signal.throwIfAborted();
      throw new ClauseError(`The process ${this.pid.text} has ended`);
    });
  }

  /** The messages, until the process ends. */
  [Symbol.asyncIterator](): AsyncIterator<Term> {
    return this.#messages[Symbol.asyncIterator]();
  }

  /** Calls take turns. Stopping one that has begun kills the process. */
  call<Result = Term>(module: string, name: string, args: readonly Value[] = [], options: CallOptions = {}) {
    return this.#inTurn<Result>(options, (here) => this.#connection.request(module, name, args, here));
  }

  eval<Result = Term>(source: string, options: EvalOptions = {}): Promise<Result> {
    return this.#inTurn(options, (here) => evaluate(this.#connection, source, { ...options, ...here }));
  }

  /** Ends the process with the reason `shutdown`, once the calls that have been made are done. */
  async close(): Promise<void> {
    const args = [this.pid, tuple(atom("clause_js"), atom("close"))];
    await this.#lastCall;
    // If that fails, the instance has ended.
    await this.#connection.request("clause_js", "send", args, { timeLimit: Infinity }).catch(() => undefined);
    await this.exited;
  }

  /** They wait here, since a `receive` in one call could take the next from the process's mailbox. */
  #inTurn<Result>(options: CallOptions, call: (here: RequestOptions) => Promise<Term>): Promise<Result> {
    const { timeLimit = this.#connection.defaults.timeLimit } = options;
    const previous = this.#lastCall;
    const result = withinLimits({ signal: options.signal, timeLimit }, async (signal) => {
      await unlessAborted(previous, signal);
      return call({ strings: options.strings, signal, timeLimit: Infinity, process: this.pid });
    });
    this.#lastCall = Promise.allSettled([previous, result]).then(() => undefined);
    return result as Promise<Result>;
  }
}
