// WebSocket clients for Erlang code: open_port({spawn_driver, "websocket URL [PROTOCOL...]"}, [binary]).
import type { Driver, DriverPort, PortHandlers } from "../api/drivers.js";
import { ErlangError } from "../api/errors.js";
import { atom, text, tuple } from "../terms/values.js";
import { type Allowance, urlChecker } from "./allowance.js";

export interface WebSocketDriverOptions {
  allow: Allowance;
  /** The class to use. Node has one of its own only from version 22 on. */
  WebSocket?: new (url: string, protocols: string[]) => WebSocket;
}

const NORMAL_CLOSURE = 1000;
/** A socket does not say when it has room again, so it is looked at this often while it holds this much. */
const FULL_BYTES = 1 << 20;
const PAUSE_MILLISECONDS = 10;

function serve(socket: WebSocket, port: DriverPort): PortHandlers {
  socket.onmessage = ({ data }: MessageEvent<string | ArrayBuffer>) => {
    if (typeof data === "string") port.sendTerm(tuple(port.id, tuple(atom("text"), data)));
    else port.send(new Uint8Array(data));
  };
  socket.onclose = ({ code, reason }) => {
    port.sendTerm(tuple(port.id, tuple(atom("closed"), code, reason)));
    port.close();
  };
  const send = async (message: string | Uint8Array) => {
    socket.send(message);
    while (socket.bufferedAmount > FULL_BYTES && socket.readyState === socket.OPEN && !port.signal.aborted)
      await new Promise((resolve) => setTimeout(resolve, PAUSE_MILLISECONDS));
    return atom("ok");
  };
  return {
    output: send,
    call: (_operation, message) => send(text(message)),
    close: () => socket.close(NORMAL_CLOSURE),
  };
}

export function webSocketDriver(options: WebSocketDriverOptions): Driver {
  const check = urlChecker(options.allow, ["ws:", "wss:"]);
  const Socket = options.WebSocket ?? (globalThis as Partial<typeof globalThis>).WebSocket;
  if (!Socket)
    throw new TypeError("There is no WebSocket here; use Node 22 or later, or pass the option `WebSocket`");
  return (port) =>
    new Promise((resolve, reject) => {
      const [url = "", ...protocols] = port.argument.split(" ");
      const socket = new Socket(check(url).href, protocols);
      const giveUp = () => socket.close();
      port.signal.addEventListener("abort", giveUp);
      socket.binaryType = "arraybuffer";
      socket.onerror = socket.onclose = () => reject(new ErlangError(atom("econnrefused")));
      socket.onopen = () => {
        port.signal.removeEventListener("abort", giveUp);
        resolve(serve(socket, port));
      };
    });
}
