// Port drivers that are written in JavaScript. The other end is wasm_glue/web/javascript_drivers.cpp.
import type { Data } from "../instance/protocol.js";
import { codeOf } from "../runtime/host_error.js";
import { toBytes } from "../runtime/memory.js";
import { encode } from "../terms/encoder.js";
import { atom, type Port, type Term, text, type Tuple, tuple, type Value } from "../terms/values.js";
import { type Connection, PORT_CHANNEL } from "./connection.js";
import { ErlangError } from "./errors.js";
import { type Invocations, isPromise, reasonFor, reporting } from "./invocations.js";

type Eventually<T> = T | PromiseLike<T>;

/** What a driver has of its port. Once that is closed, its functions do nothing. */
export interface DriverPort {
  readonly id: Port;
  /** What follows the driver's name in the command of open_port. */
  readonly argument: string;
  /** Aborts when the port closes, also because the instance ends. */
  readonly signal: AbortSignal;
  /** Sends the owner `{Port, {data, Data}}`, as the port's options `binary` and `line` say. */
  send(data: Data): void;
  /** Sends the owner any term. */
  sendTerm(message: Value): void;
  /** Sends `{Port, eof}` if the port was opened with `eof`, and otherwise closes it. */
  end(): void;
  /** Closes the port, with the exit reason `normal` by default. An Error is as though it had been thrown. */
  close(reason?: Value): void;
}

/** A port's functions are called one at a time: each waits for the promise of the one before. */
export interface PortHandlers {
  /** port_command. A throw or a rejection closes the port. */
  output?(data: Uint8Array): unknown;
  /** port_control and port_call. A throw or a rejection is raised in the caller. */
  control?(operation: number, data: Uint8Array): Eventually<Data>;
  call?(operation: number, data: Term): unknown;
  close?(): unknown;
}

/** Called by open_port, which waits for a promise. */
export type Driver = (port: DriverPort) => Eventually<PortHandlers>;

const [OPEN, OUTPUT] = [atom("open"), atom("output")];
const NOTHING = new Uint8Array();

const bytesOf = (term: Term) => toBytes(term as Data);

/** Calls `action`, and then one of the others: at once unless it gives a promise. */
function attempt<T>(
  action: () => Eventually<T>,
  succeed: (value: T) => void,
  fail: (error: unknown) => void,
) {
  try {
    const result = action();
    if (isPromise(result)) return Promise.resolve(result).then(succeed, fail);
    succeed(result);
  } catch (error) {
    fail(error);
  }
  return undefined;
}

class OpenPort implements DriverPort {
  readonly #connection: Connection;
  readonly #closing = new AbortController();
  readonly #isBinary: boolean;
  #handlers: PortHandlers = {};
  /** The latest call that is not done. */
  #busy: Promise<unknown> | undefined;
  /** What the driver has sent while it starts. A port that is refused must have sent nothing. */
  #held: (() => void)[] | undefined = [];

  constructor(
    connection: Connection,
    readonly id: Port,
    readonly argument: string,
    isBinary: boolean,
  ) {
    this.#connection = connection;
    this.#isBinary = isBinary;
  }

  get signal(): AbortSignal {
    return this.#closing.signal;
  }

  send = (data: Data) => this.#post(atom("data"), new Uint8Array(toBytes(data)));
  sendTerm = (message: Value) => this.#post(atom("message"), encode(message));
  end = () => this.#post(atom("eof"), NOTHING);
  close = (reason: Value = atom("normal")) =>
    this.#post(atom("exit"), encode(isError(reason) ? reasonFor(reason) : reason));

  start(driver: Driver): void {
    const conclude = (tag: string, payload: Uint8Array) => {
      const held = this.#held ?? [];
      this.#held = undefined;
      this.#post(atom(tag), payload);
      return held;
    };
    const succeed = (handlers: PortHandlers) => {
      this.#handlers = handlers;
      for (const post of conclude("started", NOTHING)) post();
    };
    const fail = reporting((error) => void conclude("refused", encode(refusalFor(error))));
    this.#inTurn(() => attempt(() => driver(this), succeed, fail));
  }

  output(data: Uint8Array): void {
    const done = () => this.#post(data.length, NOTHING);
    const fail = reporting((error) => this.close(reasonFor(error)));
    this.#inTurn(() => attempt(() => this.#handlers.output?.(data), done, fail));
  }

  control(operation: number, data: Uint8Array): unknown {
    const asAnswer = (answer: Data) => (this.#isBinary ? toBytes(answer) : Array.from(toBytes(answer)));
    return this.#inTurn(() => {
      const answer = this.#handlers.control ? this.#handlers.control(operation, data) : refuse();
      return isPromise(answer) ? answer.then(asAnswer) : asAnswer(answer);
    });
  }

  call(operation: number, data: Term): unknown {
    return this.#inTurn(() => (this.#handlers.call ? this.#handlers.call(operation, data) : refuse()));
  }

  /** There is nobody left to tell if `close` fails. */
  stop(): void {
    const ignore = () => undefined;
    this.#closing.abort();
    this.#inTurn(() => attempt(() => this.#handlers.close?.(), ignore, ignore));
  }

  #inTurn(action: () => unknown): unknown {
    const result = this.#busy ? this.#busy.then(action) : action();
    if (!isPromise(result)) return result;
    const release = () => {
      if (this.#busy === busy) this.#busy = undefined;
    };
    const busy: Promise<unknown> = (this.#busy = Promise.resolve(result).then(release, release));
    return result;
  }

  #post(tag: Value, payload: Uint8Array): void {
    if (this.#held) this.#held.push(() => this.#post(tag, payload));
    else if (!this.signal.aborted) this.#connection.commands?.post(encode(tuple(this.id, tag)), payload);
  }
}

const isError = (value: Value) => typeof (value as Partial<Error> | null | undefined)?.message === "string";

/** open_port can raise only an atom. */
function refusalFor(error: unknown): Value {
  const code = codeOf(error) ?? "";
  if (/^E[A-Z]{1,20}$/.test(code)) return atom(code.toLowerCase());
  return error instanceof ErlangError ? error.reason : atom("badarg");
}

function refuse(): never {
  throw new ErlangError(atom("badarg"));
}

export class Drivers {
  readonly registered = new Map<string, Driver>();
  readonly #ports = new Map<Term, OpenPort>();

  constructor(connection: Connection, invocations: Invocations) {
    const portOf = (id: Term) => this.#ports.get(id) ?? refuse();
    invocations.handle("control", (id, operation, data) =>
      portOf(id).control(operation as number, bytesOf(data)),
    );
    invocations.handle("call", (id, operation, data) => portOf(id).call(operation as number, data));
    connection.listen(PORT_CHANNEL, (event) => this.#handle(connection, event), false);
  }

  closeAll(): void {
    for (const port of this.#ports.values()) port.stop();
    this.#ports.clear();
  }

  #handle(connection: Connection, [kind, id, content, isBinary]: Tuple): void {
    if (kind === OUTPUT) return this.#ports.get(id)?.output(content as Uint8Array);
    this.#ports.get(id)?.stop();
    this.#ports.delete(id);
    if (kind !== OPEN) return;
    const [name = "", ...words] = text(content).split(" ");
    const port = new OpenPort(connection, id as Port, words.join(" "), isBinary as boolean);
    this.#ports.set(id, port);
    port.start(this.registered.get(name) ?? refuse);
  }
}
