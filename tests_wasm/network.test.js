// Sockets and names. The fixtures talk only to themselves and to each other, on loopback.
import { once } from "node:events";
import { commandTarget, native, node, wasi } from "../tools/targets/index.js";
import { inDirectory, run, runFixture, SANITIZED, success, TIMEOUT, withFlags } from "./support/harness.js";
import { beamOf } from "./support/programs.js";

const otp = commandTarget("OTP", undefined, ["escript"]);

test.concurrent.each(["tcp", "udp", "sockets"])("%s.erl sees what it sees on OTP", async (name) => {
  const expected = await runFixture(otp, name);
  expect(expected).toMatchObject({ status: 0, stderr: "" });
  for (const target of [withFlags(native, "+S", "1"), withFlags(native, "+S", "4:4"), ...SANITIZED]) {
    expect(await runFixture(target, name)).toEqual(expected);
  }
});

test.concurrent.each([
  { server: native, client: otp },
  { server: otp, client: native },
])("httpc on $client.name fetches from httpd on $server.name, with and without TLS", ({ server, client }) =>
  inDirectory({}, async (cwd) => {
    const options = { cwd, timeout: TIMEOUT };
    const child = server.start([beamOf("web"), "serve"], options);
    try {
      const [ports] = await once(child.stdout, "data");
      const fetch = [beamOf("web"), "fetch", ...String(ports).trim().split(" ")];
      expect(await client.run(fetch, options)).toEqual(success("fetched\n"));
    } finally {
      child.kill("SIGKILL");
    }
  }),
);

test.concurrent.each([node, wasi])("$name has no sockets, and has the DNS codec", async (target) => {
  const program = `
    Loopback = [{ip, {127, 0, 0, 1}}],
    Query = inet_dns:make_msg([{header, inet_dns:make_header([{id, 7}])},
                               {qdlist, [inet_dns:make_dns_query([{domain, "a.test"}, {type, a}, {class, in}])]}]),
    {ok, Decoded} = inet_dns:decode(inet_dns:encode(Query)),
    [Question] = inet_dns:msg(Decoded, qdlist),
    io:format("~0p", [{gen_tcp:listen(0, Loopback), gen_udp:open(0, Loopback), inet_dns:dns_query(Question, domain)}]),
    halt()`;
  expect(await run(target, ["-noshell", "-eval", program])).toEqual(
    success('{{error,eprotonosupport},{error,eprotonosupport},"a.test"}'),
  );
});

test.concurrent.each([node, wasi])("on $name, socket and net are not supported", async (target) => {
  const program = `
    Calls = [fun() -> socket:open(inet, stream) end, fun() -> socket:open(inet, dgram, udp) end,
             fun socket:supports/0, fun net:gethostname/0],
    io:format("~0p", [{[try Call() catch error:Reason -> Reason end || Call <- Calls], socket:which_sockets()}]),
    halt()`;
  expect(await run(target, ["-noshell", "-eval", program])).toEqual(
    success("{[notsup,notsup,notsup,notsup],[]}"),
  );
});

test.concurrent("sockets and look-ups work in embedded mode", async () => {
  const program = `
    {ok, _} = socket:open(inet, stream, tcp),
    io:format("~0p", [{socket:number_of(), inet:getaddr("localhost", inet)}]),
    halt()`;
  expect(await run(native, ["-mode", "embedded", "-noshell", "-eval", program])).toEqual(
    success("{1,{ok,{127,0,0,1}}}"),
  );
});
