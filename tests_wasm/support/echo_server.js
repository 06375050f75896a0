import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { WebSocketServer } from "ws";

/** HTTP and WebSocket on the loopback interface, for any origin. `paths` are those that were asked for. */
export async function startEchoServer() {
  const paths = [];
  const server = createServer(async (request, response) => {
    paths.push(request.url);
    const headers = { "Access-Control-Allow-Origin": "*", "X-Path": request.url };
    if (request.url.endsWith("/redirect"))
      return response.writeHead(302, { ...headers, Location: "/secret" }).end();
    response
      .writeHead(201, headers)
      .end(`${request.method} ${request.headers["x-a"] ?? "-"} ${await text(request)}`);
  }).listen(0, "127.0.0.1");
  const verifyClient = ({ req }) => !req.url.endsWith("/refuse");
  new WebSocketServer({ server, verifyClient }).on("connection", (socket) =>
    socket.on("message", (data, binary) =>
      String(data) === "bye" ? socket.close(4000, "bye") : socket.send(data, { binary }),
    ),
  );
  await once(server, "listening");
  return {
    host: `127.0.0.1:${server.address().port}`,
    paths,
    close() {
      server.closeAllConnections();
      server.close();
    },
  };
}
