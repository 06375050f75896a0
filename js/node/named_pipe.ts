// The reading end of a named pipe. Reading it directly would give the end of the file as long as no writer
// has come; the event loop knows the difference.
import type { Socket } from "node:net";
import type { OpenFile } from "../runtime/file_system.js";
import { StandardInput } from "../runtime/standard_input.js";
import { net } from "./builtins.js";

/** `file` is the pipe as a plain file, and `descriptor` its number. */
export function pipeReader(file: OpenFile, descriptor: number): OpenFile {
  let socket: Socket | undefined;
  const input = new StandardInput(
    () => (socket = new (net().Socket)({ fd: descriptor, readable: true, writable: false })),
  );
  return {
    ...file,
    read: (buffer) => input.read(buffer),
    whenReadable: () => input.whenReadable(),
    close: () => (socket ? void socket.destroy() : file.close()),
  };
}
