%% Processes are cheap: this makes 100,000, and sends a million messages.
-module(ring).
-export([main/1]).

-define(SIZE, 100_000).
-define(LAPS, 10).

-spec main([string()]) -> ok.
main(_Args) ->
    {Building, First} = timer:tc(fun() -> build(?SIZE, self()) end, millisecond),
    io:format("Spawned ~b processes in ~b ms.~n", [?SIZE, Building]),
    {Passing, Hops} = timer:tc(fun() -> race(?LAPS, First, 0) end, millisecond),
    io:format("Passed ~b messages in ~b ms.~n", [Hops, Passing]),
    First ! stop,
    receive stop -> ok end.

-spec build(non_neg_integer(), pid()) -> pid().
build(0, Next) -> Next;
build(Count, Next) -> build(Count - 1, spawn(fun() -> relay(Next) end)).

-spec relay(pid()) -> stop.
relay(Next) ->
    receive
        stop -> Next ! stop;
        Hops -> Next ! Hops + 1, relay(Next)
    end.

-spec race(non_neg_integer(), pid(), non_neg_integer()) -> non_neg_integer().
race(0, _First, Hops) ->
    Hops;
race(Laps, First, Hops) ->
    First ! Hops,
    receive More -> race(Laps - 1, First, More) end.
