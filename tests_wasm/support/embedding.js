import { Clause } from "../../dist/js/node/index.js";

/** The two places where an instance can run. */
export const THREADS = [
  { thread: "the main thread", worker: false },
  { thread: "a Worker", worker: true },
];

/** An instance whose output is collected in `vm.printed`. */
export async function startCollecting(options) {
  const printed = { stdout: "", stderr: "" };
  const collect = (stream) => (text) => (printed[stream] += text);
  const vm = await Clause.start({ stdout: collect("stdout"), stderr: collect("stderr"), ...options });
  return Object.assign(vm, { printed });
}

export async function withInstance(options, use) {
  const vm = await startCollecting(options);
  try {
    return await use(vm);
  } finally {
    await vm.dispose();
  }
}

export const failureOf = (promise) =>
  promise.then(
    (value) => Promise.reject(new Error(`It gave ${String(value)}`)),
    (error) => error,
  );

/** Collects text, and can wait for some to come. */
export function transcript() {
  let wake;
  const result = {
    text: "",
    write(text) {
      result.text += text;
      wake?.();
    },
    async until(expected) {
      while (!result.text.includes(expected)) await new Promise((resolve) => (wake = resolve));
    },
  };
  return result;
}
