-module(f_tcp).
-export([lines/0]).

-targets([native]).

-define(LOOPBACK, {127, 0, 0, 1}).

-spec lines() -> [{string(), fun(() -> fun(() -> term()))}].
lines() ->
    [{"echo, 1,000 connections", fun() -> echo(1000, 4) end},
     {"socket echo, 100 connections", fun() -> socket_echo(100, 40) end},
     {"round trip", fun() -> echo(1, 4000) end},
     {"bulk transfer", fun() -> transfer([], binary:copy(<<"x">>, 1 bsl 16), 2000) end},
     {"small packets", fun() -> transfer([{packet, 2}], <<0:400>>, 30000) end},
     {"connect and close", fun connections/0},
     {"datagram round trip", fun datagrams/0}].

-spec echo(pos_integer(), pos_integer()) -> fun(() -> term()).
echo(Connections, Rounds) ->
    Listener = listen([{packet, 4}]),
    Clients = [begin
                   spawn_link(fun() -> serve(accept(Listener)) end),
                   Socket = connect(Listener, [{packet, 4}]),
                   spawn_link(fun() -> talk(gen_tcp, Socket, Rounds) end)
               end || _ <- lists:seq(1, Connections)],
    converse(Clients).

-spec socket_echo(pos_integer(), pos_integer()) -> fun(() -> term()).
socket_echo(Connections, Rounds) ->
    {ok, Listener} = socket:open(inet, stream),
    ok = socket:bind(Listener, loopback),
    ok = socket:listen(Listener),
    {ok, Address} = socket:sockname(Listener),
    converse([begin
                  {ok, Client} = socket:open(inet, stream),
                  ok = socket:connect(Client, Address),
                  {ok, Server} = socket:accept(Listener),
                  spawn_link(fun() -> serve_socket(Server) end),
                  spawn_link(fun() -> talk(socket, Client, Rounds) end)
              end || _ <- lists:seq(1, Connections)]).

-spec serve_socket(socket:socket()) -> ok.
serve_socket(Socket) ->
    case socket:recv(Socket, 0) of
        {ok, Data} -> ok = socket:send(Socket, Data), serve_socket(Socket);
        {error, closed} -> ok
    end.

-spec converse([pid()]) -> fun(() -> term()).
converse(Clients) ->
    fun() ->
        [Client ! self() || Client <- Clients],
        lists:sum([receive {echoed, Bytes} -> Bytes end || _ <- Clients])
    end.

-spec serve(gen_tcp:socket()) -> ok.
serve(Socket) ->
    ok = inet:setopts(Socket, [{active, once}]),
    receive
        {tcp, Socket, Data} -> ok = gen_tcp:send(Socket, Data), serve(Socket);
        {tcp_closed, Socket} -> ok
    end.

-spec talk(gen_tcp | socket, gen_tcp:socket() | socket:socket(), pos_integer()) -> no_return().
talk(Module, Socket, Rounds) ->
    Ask = fun() ->
              ok = Module:send(Socket, <<0:800>>),
              {ok, Answer} = Module:recv(Socket, 0),
              byte_size(Answer)
          end,
    receive Parent -> Parent ! {echoed, sum(Ask, Rounds)} end,
    talk(Module, Socket, Rounds).

-spec transfer([gen_tcp:option()], binary(), pos_integer()) -> fun(() -> term()).
transfer(Options, Block, Count) ->
    Listener = listen(Options),
    Sender = connect(Listener, Options),
    Receiver = accept(Listener),
    fun() ->
        spawn_link(fun() -> sum(fun() -> ok = gen_tcp:send(Sender, Block), 1 end, Count) end),
        take(Receiver, Count * byte_size(Block))
    end.

-spec take(gen_tcp:socket(), non_neg_integer()) -> done.
take(_Socket, 0) ->
    done;
take(Socket, Left) ->
    {ok, Data} = gen_tcp:recv(Socket, 0),
    take(Socket, Left - byte_size(Data)).

-spec connections() -> fun(() -> term()).
connections() ->
    Listener = listen([]),
    Once = fun() ->
               Client = connect(Listener, [{linger, {true, 0}}]),
               Server = accept(Listener),
               ok = gen_tcp:close(Client),
               ok = gen_tcp:close(Server),
               1
           end,
    fun() -> sum(Once, 600) end.

-spec datagrams() -> fun(() -> term()).
datagrams() ->
    {ok, Socket} = gen_udp:open(0, [{ip, ?LOOPBACK}, binary]),
    {ok, Own} = inet:sockname(Socket),
    Once = fun() ->
               ok = gen_udp:send(Socket, Own, <<0:800>>),
               receive {udp, Socket, _, _, Data} -> byte_size(Data) end
           end,
    fun() -> sum(Once, 6000) end.

-spec listen([gen_tcp:option()]) -> gen_tcp:socket().
listen(Options) ->
    {ok, Listener} = gen_tcp:listen(0, [{ip, ?LOOPBACK}, binary, {active, false}, {nodelay, true}, {backlog, 1000} | Options]),
    Listener.

-spec connect(gen_tcp:socket(), [gen_tcp:option()]) -> gen_tcp:socket().
connect(Listener, Options) ->
    {ok, Port} = inet:port(Listener),
    {ok, Socket} = gen_tcp:connect(?LOOPBACK, Port, [binary, {active, false} | Options]),
    Socket.

-spec accept(gen_tcp:socket()) -> gen_tcp:socket().
accept(Listener) ->
    {ok, Socket} = gen_tcp:accept(Listener),
    Socket.

-spec sum(fun(() -> integer()), non_neg_integer()) -> integer().
sum(Step, Times) ->
    lists:foldl(fun(_, Total) -> Total + Step() end, 0, lists:seq(1, Times)).
