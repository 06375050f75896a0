// HTTP for Erlang code, by `fetch`. library/js.erl has js:fetch, which uses it.
import type { Driver } from "../api/drivers.js";
import { ErlangError } from "../api/errors.js";
import type { Data } from "../instance/protocol.js";
import { toBytes } from "../runtime/memory.js";
import { atom, type Term, text, type Tuple, tuple } from "../terms/values.js";
import { type Allowance, urlChecker } from "./allowance.js";

export interface FetchDriverOptions {
  allow: Allowance;
  /** Whether a browser sends its cookies. By default it does not. */
  credentials?: "omit" | "same-origin" | "include";
  /** In bytes; 64 MB by default. A longer body is the error `emsgsize`. */
  bodyLimit?: number;
}

async function readBody({ body }: Response, limit: number): Promise<Uint8Array> {
  const chunks: Uint8Array<ArrayBuffer>[] = [];
  const reader = body?.getReader();
  for (let size = 0, next; reader && !(next = await reader.read()).done; chunks.push(next.value)) {
    if ((size += next.value.length) <= limit) continue;
    await reader.cancel();
    throw new ErlangError(atom("emsgsize"));
  }
  return new Uint8Array(await new Blob(chunks).arrayBuffer());
}

/**
 * port_call takes `{Method, Url, Headers, Body}`, and gives `{Status, Headers, Body}`. A redirection is an
 * error, since a browser would not tell where it leads before going there.
 */
export function fetchDriver({
  allow,
  credentials = "omit",
  bodyLimit = 1 << 26,
}: FetchDriverOptions): Driver {
  const check = urlChecker(allow, ["http:", "https:"]);
  return ({ signal }) => ({
    async call(_operation, request) {
      const [method, url, headers, body] = request as Tuple<Term[]>;
      const response = await fetch(check(text(url)), {
        method: text(method).toUpperCase(),
        headers: (headers as Tuple[]).map(([name, value]) => [text(name), text(value)] as [string, string]),
        body: (body as Data).length > 0 ? (toBytes(body as Data) as BodyInit) : null,
        redirect: "error",
        credentials,
        signal,
      });
      const fields: Tuple<string[]>[] = [];
      response.headers.forEach((value, name) => fields.push(tuple(name, value)));
      return tuple(response.status, fields, await readBody(response, bodyLimit));
    },
  });
}
