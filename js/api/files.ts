// The instance's files. The calls are those of Erlang's `file`, so they see exactly what Erlang code sees.
import type { Data } from "../instance/protocol.js";
import { atom, type Term, text, type Tuple, type Value } from "../terms/values.js";
import type { Connection } from "./connection.js";
import { FileError } from "./errors.js";
import type { CallOptions } from "./options.js";

export interface FileInfo {
  type: "regular" | "directory" | "symlink" | "device" | "other";
  size: number;
  modified: Date;
}

type Options = Omit<CallOptions, "strings">;

/** Each call rejects with a FileError if the file system refuses it. */
export class Files {
  readonly #connection: Connection;

  /** @internal */
  constructor(connection: Connection) {
    this.#connection = connection;
  }

  async readFile(path: string, options?: Options): Promise<Uint8Array> {
    return (await this.#call("read", path, [], options)) as Uint8Array;
  }

  async readText(path: string, options?: Options): Promise<string> {
    return text(await this.readFile(path, options));
  }

  /** Makes the directories that are missing. In a persistent mount, it resolves once the file is stored. */
  async writeFile(path: string, data: Data, options?: Options & { append?: boolean }): Promise<void> {
    await this.#call("write", path, [data, atom(options?.append ? "append" : "write")], options);
  }

  /** The names in a directory, sorted. */
  async readdir(path: string, options?: Options): Promise<string[]> {
    return ((await this.#call("list", path, [], options)) as Term[]).map(text).sort();
  }

  /** Makes the directory and those above it, unless they exist. */
  async mkdir(path: string, options?: Options): Promise<void> {
    await this.#call("make_directory", path, [], options);
  }

  /** Removes a file, or a directory with all that is in it. */
  async remove(path: string, options?: Options): Promise<void> {
    await this.#call("remove", path, [], options);
  }

  async rename(from: string, to: string, options?: Options): Promise<void> {
    await this.#call("rename", from, [to], options);
  }

  async stat(path: string, options?: Options): Promise<FileInfo> {
    const [type, size, seconds] = (await this.#call("status", path, [], options)) as Tuple;
    return {
      type: text(type) as FileInfo["type"],
      size: Number(size),
      modified: new Date(1000 * Number(seconds)),
    };
  }

  async #call(name: string, path: string, args: Value[], options: Options | undefined): Promise<Term> {
    const outcome = await this.#connection.request("clause_js_files", name, [path, ...args], {
      ...options,
      strings: false,
    });
    if (outcome === atom("ok")) return undefined;
    const [tag, content] = outcome as Tuple;
    if (tag === atom("ok")) return content;
    throw new FileError(text(content).toUpperCase(), path);
  }
}
