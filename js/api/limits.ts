import { TimeoutError } from "./errors.js";

export interface Limits {
  signal?: AbortSignal | undefined;
  timeLimit?: number | undefined;
}

/** A timer cannot wait longer. */
const LONGEST_LIMIT = 2 ** 31 - 1;

/** Calls `stop` when the signal aborts or the time is up. Gives the function that calls this off. */
export function watchLimits(
  { signal, timeLimit = Infinity }: Limits,
  stop: (reason: unknown) => void,
): () => void {
  signal?.throwIfAborted();
  if (!(timeLimit >= 0)) throw new RangeError("timeLimit must be a number of milliseconds, or Infinity");
  const abort = () => stop(signal?.reason);
  const expire = () => stop(new TimeoutError(`The time limit of ${timeLimit} ms was exceeded`));
  const timer = timeLimit <= LONGEST_LIMIT ? setTimeout(expire, timeLimit) : undefined;
  signal?.addEventListener("abort", abort);
  return () => {
    clearTimeout(timer);
    signal?.removeEventListener("abort", abort);
  };
}

/** Waits for `promise`, but no longer than until the signal aborts. */
export function unlessAborted<T>(promise: Promise<T>, signal: AbortSignal): Promise<T> {
  return new Promise((resolve, reject) => {
    const release = watchLimits({ signal }, reject);
    void promise.then(resolve, reject).finally(release);
  });
}

/** Runs steps that are to share one time limit, by turning it into a signal. */
export async function withinLimits<T>(
  limits: Limits,
  steps: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  const controller = new AbortController();
  const release = watchLimits(limits, (reason) => controller.abort(reason));
  try {
    return await steps(controller.signal);
  } finally {
    release();
  }
}
