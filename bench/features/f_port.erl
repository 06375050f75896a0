-module(f_port).
-export([lines/0]).
-targets([native, node]).

-spec lines() -> [{string(), fun(() -> fun(() -> term()))}].
lines() ->
    [{"round trips of 16 bytes", fun() -> round_trips(16, 3000) end},
     {"round trips of 1 MB", fun() -> round_trips(1 bsl 20, 40) end},
     {"read 200,000 lines", fun() -> fun() -> count(open_port({spawn, "seq 200000"}, [{line, 80}, eof]), 0) end end},
     {"os:cmd", fun() -> fun() -> [os:cmd("echo a") || _ <- lists:seq(1, 30)] end end},
     {"write and read a ram file", fun() -> fun ram_file/0 end}].

-spec round_trips(pos_integer(), pos_integer()) -> fun(() -> term()).
round_trips(Size, Times) ->
    Packet = binary:copy(<<"x">>, Size),
    fun() ->
        Port = open_port({spawn, "cat"}, [binary, {packet, 4}]),
        Once = fun(_) -> port_command(Port, Packet), receive {Port, {data, Packet}} -> ok end end,
        lists:foreach(Once, lists:seq(1, Times)),
        port_close(Port)
    end.

-spec count(port(), non_neg_integer()) -> non_neg_integer().
count(Port, Count) ->
    receive
        {Port, {data, _}} -> count(Port, Count + 1);
        {Port, eof} -> port_close(Port), Count
    end.

-spec ram_file() -> ok.
ram_file() ->
    {ok, File} = file:open(<<>>, [ram, read, write, binary]),
    Once = fun(N) -> ok = file:write(File, <<N:64>>), {ok, <<N:64>>} = file:pread(File, N * 8, 8) end,
    lists:foreach(Once, lists:seq(0, 50000)),
    file:close(File).
