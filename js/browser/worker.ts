// The script of an instance's Worker.
import { serveInstance } from "../instance/worker_server.js";
import { browserHost } from "./host.js";

serveInstance(browserHost, {
  send: (batch, transfer) => postMessage(batch, { transfer }),
  listen: (receive) => addEventListener("message", ({ data }) => receive(data)),
});
