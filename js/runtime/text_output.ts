import type { OutputStream } from "./platform.js";

/** A stream whose bytes go to `receive` as text, never with half a character. */
export function textOutput(receive: (text: string) => void): OutputStream {
  const decoder = new TextDecoder("utf-8", { ignoreBOM: true });
  const deliver = (text: string) => {
    if (text) receive(text);
  };
  return {
    write: (bytes) => deliver(decoder.decode(bytes, { stream: true })),
    flush() {
      deliver(decoder.decode());
      return Promise.resolve();
    },
  };
}
