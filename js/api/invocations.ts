// Erlang's calls of JavaScript, over js:invoke/1.
import { atom, type Term, text, type Tuple, tuple, type Value } from "../terms/values.js";
import { type Connection, INVOCATION_CHANNEL } from "./connection.js";
import { ErlangError } from "./errors.js";
import type { HostFunction } from "./options.js";

const [RETURNED, ERROR, JS_ERROR] = [atom("returned"), atom("error"), atom("js_error")];

/** The Erlang reason for what JavaScript has thrown. */
export function reasonFor(thrown: unknown): Value {
  if (thrown instanceof ErlangError) return thrown.reason;
  const { name, message } = Object(thrown) as { name?: unknown; message?: unknown };
  const fallback = Object(thrown) === thrown ? "" : String(thrown);
  return tuple(
    JS_ERROR,
    typeof name === "string" ? name : "Error",
    typeof message === "string" ? message : fallback,
  );
}

/** Has `report` pass on what was thrown. If that cannot be encoded, it gets the error that says so. */
export function reporting(report: (thrown: unknown) => void): (thrown: unknown) => void {
  return function fail(thrown) {
    try {
      report(thrown);
    } catch (unencodable) {
      fail(unencodable);
    }
  };
}

export function isPromise(value: unknown): value is PromiseLike<unknown> {
  return typeof (value as Partial<PromiseLike<unknown>> | null | undefined)?.then === "function";
}

export class Invocations {
  readonly #connection: Connection;
  readonly #handlers = new Map<string, (...details: Term[]) => unknown>();
  readonly functions = new Map<string, HostFunction>();

  constructor(connection: Connection) {
    this.#connection = connection;
    connection.listen(INVOCATION_CHANNEL, ([address, invocation]) =>
      this.#invoke(address, invocation as Tuple),
    );
    this.handle("function", (name, args) => {
      const registered = this.functions.get(text(name));
      if (!registered) throw new ErlangError(tuple(atom("not_registered"), atom(text(name))));
      return registered(...(args as Term[]));
    });
  }

  /** `kind` is the first element of the invocation, and `handler` gets the others. */
  handle(kind: string, handler: (...details: Term[]) => unknown): void {
    this.#handlers.set(kind, handler);
  }

  #invoke(address: Term, [kind, ...details]: Tuple): void {
    const succeed = (value: unknown) => this.#connection.answer(address, tuple(RETURNED, value as Value));
    const fail = reporting((thrown) => {
      const tag = thrown instanceof ErlangError ? atom(thrown.class) : ERROR;
      this.#connection.answer(address, tuple(tag, reasonFor(thrown)));
    });
    try {
      const result = this.#handlers.get(text(kind))?.(...details);
      if (isPromise(result)) Promise.resolve(result).then(succeed).catch(fail);
      else succeed(result);
    } catch (thrown) {
      fail(thrown);
    }
  }
}
