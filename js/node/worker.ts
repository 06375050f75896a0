// The script of an instance's Worker.
import { parentPort } from "node:worker_threads";
import { serveInstance } from "../instance/worker_server.js";
import { nodeHost } from "./host.js";

serveInstance(nodeHost, {
  send: (batch, transfer) => parentPort?.postMessage(batch, transfer),
  listen: (receive) => parentPort?.on("message", receive),
});
