import { ErlangError } from "../api/errors.js";
import { atom } from "../terms/values.js";

/**
 * The URLs that Erlang code may reach: those of an origin, those below a path such as
 * "https://example.com/api/", or those for which a function gives `true`.
 */
export type Allowance = readonly (string | URL)[] | ((url: URL) => boolean);

/** A server may take an escaped separator for a real one, and so let ".." out of the path. */
const ESCAPED_SEPARATOR = /%2f|%5c/i;

function liesIn(url: URL, { protocol, host, pathname }: URL): boolean {
  if (url.protocol !== protocol || url.host !== host) return false;
  const isBelow = `${url.pathname}/`.startsWith(pathname.endsWith("/") ? pathname : `${pathname}/`);
  return pathname === "/" || (isBelow && !ESCAPED_SEPARATOR.test(url.pathname));
}

function parse(text: string): URL {
  try {
    return new URL(text);
  } catch {
    throw new ErlangError(atom("einval"));
  }
}

/** Gives the function that parses a URL, and raises `eacces` unless it is allowed. */
export function urlChecker(allow: Allowance, protocols: readonly string[]): (text: string) => URL {
  const places = typeof allow === "function" ? [] : allow.map((place) => new URL(place));
  const isAllowed =
    typeof allow === "function" ? allow : (url: URL) => places.some((place) => liesIn(url, place));
  return (text) => {
    const url = parse(text);
    // The promise of an async function must not pass for a yes.
    if (!protocols.includes(url.protocol) || (isAllowed(url) as unknown) !== true)
      throw new ErlangError(atom("eacces"));
    return url;
  };
}
