// NIFs that are written in JavaScript. The other end is wasm_glue/web/javascript_nifs.cpp.
import { atom, type Term, tuple, type Value } from "../terms/values.js";
import { ErlangError } from "./errors.js";
import type { Invocations } from "./invocations.js";
import type { HostFunction } from "./options.js";

/** By "name/arity", or by the name alone for every arity that the module declares as a NIF. */
export type NifLibrary = Readonly<Record<string, HostFunction>>;

const ANY_ARITY = -1;

export class Nifs {
  /**
   * By number. Old code keeps the functions that it has bound, so none is ever dropped. Erlang code can ask for
   * any key, which in an array could be the name of a method.
   */
  readonly #functions = new Map<Term, HostFunction>();

  constructor(invocations: Invocations) {
    invocations.handle("nif", (number, args) => {
      const implementation = this.#functions.get(number);
      if (!implementation) throw new ErlangError(atom("badarg"));
      return implementation(...(args as Term[]));
    });
  }

  /** Gives the entries for clause_js_native:set_nifs/2. */
  add(library: NifLibrary): Value[] {
    return Object.entries(library).map(([key, implementation]) => {
      const [, name = key, arity = ANY_ARITY] = /^(.*)\/(\d+)$/.exec(key) ?? [];
      const number = this.#functions.size;
      this.#functions.set(number, implementation.bind(library));
      return tuple(atom(name), Number(arity), number);
    });
  }
}
