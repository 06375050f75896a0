// Failures of the host, as Erlang code sees them: {error, enoent} and the like.

/** In the order of core/host/host_error.hpp, which numbers them from 1. */
// prettier-ignore
export const HOST_ERROR_CODES = [
  "EPERM", "ENOENT", "EIO", "ENXIO", "EBADF", "EAGAIN", "ENOMEM", "EACCES", "EBUSY", "EEXIST", "EXDEV",
  "ENODEV", "ENOTDIR", "EISDIR", "EINVAL", "ENFILE", "EMFILE", "ENOTTY", "ETXTBSY", "EFBIG", "ENOSPC",
  "ESPIPE", "EROFS", "EMLINK", "EPIPE", "ENAMETOOLONG", "ENOTEMPTY", "ELOOP", "EOVERFLOW", "ENOTSUP",
  "EDQUOT", "ESTALE", "EILSEQ", "ECONNRESET", "ETIMEDOUT",
] as const;

export type HostErrorCode = (typeof HOST_ERROR_CODES)[number];

/** Has the shape of Node's system errors, so a platform may throw either. */
export class HostError extends Error {
  constructor(readonly code: HostErrorCode) {
    super(code);
    this.name = "HostError";
  }
}

export function codeOf(error: unknown): string | undefined {
  const code = (error as { code?: unknown } | null | undefined)?.code;
  return typeof code === "string" ? code : undefined;
}

/** The core's number for a failure. An exception without a code is a bug, and is thrown on. */
function errorNumberOf(error: unknown): number {
  const code = codeOf(error);
  if (code === undefined) throw error;
  const codes: readonly string[] = HOST_ERROR_CODES;
  // Node refuses some arguments itself, with codes such as ERR_OUT_OF_RANGE.
  const fallback = code.startsWith("ERR_") ? "EINVAL" : "EIO";
  return codes.indexOf(codes.includes(code) ? code : fallback) + 1;
}

/** Makes an import that answers with a count, or with an error number negated. */
export function fallible<Arguments extends number[]>(call: (...args: Arguments) => unknown) {
  return (...args: Arguments): number => {
    try {
      const result = call(...args);
      return typeof result === "number" ? result : 0;
    } catch (error) {
      return -errorNumberOf(error);
    }
  };
}
