// Loads programs so that those which run side by side do not replace each other's code.
import type { Data } from "../instance/protocol.js";
import { compile, declaredModule, fileOf, load, type LoadResult } from "./code.js";
import type { Connection } from "./connection.js";
import { unlessAborted } from "./limits.js";
import type { CompileOptions } from "./options.js";

/** The code that running programs have under one module's name. */
interface Tenancy {
  beam: Uint8Array;
  loaded: Promise<unknown>;
  /** The ends of those programs. */
  tenants: Set<Promise<void>>;
}

const isBundle = (code: Data) => code[0] === 0x50 && code[1] === 0x4b && code[2] === 3;

const areEqual = (one: Uint8Array, other: Uint8Array) =>
  one.length === other.length && one.every((byte, index) => byte === other[index]);

export class ProgramLoader {
  readonly #connection: Connection;
  readonly #tenancies = new Map<string, Tenancy>();
  /** Source without -module is named after its file. */
  readonly #madeUpFiles = new Set<string>();

  constructor(connection: Connection) {
    this.#connection = connection;
  }

  /** No other program replaces the module before `finished`. */
  async load(
    program: Data | ArrayBuffer,
    options: CompileOptions & { signal: AbortSignal },
    finished: Promise<void>,
  ): Promise<LoadResult> {
    const code =
      typeof program === "string" || ArrayBuffer.isView(program) ? program : new Uint8Array(program);
    if (isBundle(code)) return load(this.#connection, code, options);
    const isNameless = typeof code === "string" && !(options.file ?? declaredModule(code));
    const file = isNameless ? this.#makeUpFile(finished) : fileOf(code, options);
    const { module, beam, warnings } = await compile(this.#connection, code, { ...options, file }, true);

    let tenancy: Tenancy | undefined;
    while ((tenancy = this.#tenancies.get(module)) && !areEqual(tenancy.beam, beam))
      await unlessAborted(Promise.all(tenancy.tenants), options.signal);
    options.signal.throwIfAborted();
    // Others may come to wait for this load, so it is not for one program to stop.
    tenancy ??= {
      beam,
      loaded: load(this.#connection, beam, { file, timeLimit: Infinity }),
      tenants: new Set(),
    };
    const { tenants, loaded } = tenancy;
    const left: Promise<void> = finished.then(() => {
      tenants.delete(left);
      if (tenants.size === 0) this.#tenancies.delete(module);
    });
    tenants.add(left);
    this.#tenancies.set(module, tenancy);
    await unlessAborted(loaded, options.signal);
    return { module, warnings };
  }

  #makeUpFile(finished: Promise<void>): string {
    let file = "main.erl";
    for (let number = 2; this.#madeUpFiles.has(file); number++) file = `main${number}.erl`;
    this.#madeUpFiles.add(file);
    void finished.then(() => this.#madeUpFiles.delete(file));
    return file;
  }
}
