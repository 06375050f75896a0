%% atomics and counters: wrapping at both ends of the range, sharing, and bad arguments.
-module(atomics_tests).
-export([main/1]).

main(_) ->
    atomics(true, -(1 bsl 63), (1 bsl 63) - 1),
    atomics(false, 0, (1 bsl 64) - 1),
    [counters(Options) || Options <- [[], [write_concurrency]]],
    badarg = failure(fun() -> atomics:new(0, []) end),
    system_limit = failure(fun() -> atomics:new(1 bsl 64, []) end),
    io:put_chars("atomics ok\n").

atomics(Signed, Min, Max) ->
    Array = atomics:new(2, [{signed, Signed}]),
    #{size := 2, min := Min, max := Max} = atomics:info(Array),
    ok = atomics:put(Array, 2, Max),
    Min = atomics:add_get(Array, 2, 1),
    Max = atomics:sub_get(Array, 2, 1),
    Max = atomics:exchange(Array, 2, 5),
    5 = atomics:compare_exchange(Array, 2, 4, 9),
    ok = atomics:compare_exchange(Array, 2, 5, 9),
    8 = atomics:add_get(Array, 2, (1 bsl 64) - 1),
    0 = atomics:get(Array, 1),
    [badarg = failure(fun() -> atomics:put(Array, Index, Value) end)
     || {Index, Value} <- [{0, 1}, {3, 1}, {1, Max + 1}, {1, Min - 1}, {1, 1.0}]],
    badarg = failure(fun() -> atomics:add(Array, 1, 1 bsl 64) end).

counters(Options) ->
    Counters = counters:new(3, Options),
    Monitors = [element(2, spawn_monitor(fun() -> counters:add(Counters, 3, N) end)) || N <- lists:seq(1, 10)],
    [receive {'DOWN', Monitor, process, _, normal} -> ok end || Monitor <- Monitors],
    ok = counters:sub(Counters, 3, 60),
    -5 = counters:get(Counters, 3),
    ok = counters:put(Counters, 1, 1 bsl 62),
    1 bsl 62 = counters:get(Counters, 1),
    #{size := 3} = counters:info(Counters),
    badarg = failure(fun() -> counters:get(Counters, 4) end).

failure(Fun) ->
    try Fun() catch error:Reason -> Reason end.
