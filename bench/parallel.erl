%% The time that two processes take when both only compute. Run it with +S 1 and with +S 2.
-module(parallel).
-export([main/1]).

-spec main([string()]) -> ok.
main(_) ->
    io:format("~w ms~n", [lists:min([element(1, timer:tc(fun both/0, millisecond)) || _ <- lists:seq(1, 5)])]).

-spec both() -> ok.
both() ->
    Workers = [spawn_monitor(fun() -> fib(35) end) || _ <- [1, 2]],
    lists:foreach(fun({_, Monitor}) -> receive {'DOWN', Monitor, process, _, normal} -> ok end end, Workers).

-spec fib(non_neg_integer()) -> non_neg_integer().
fib(N) when N < 2 -> N;
fib(N) -> fib(N - 1) + fib(N - 2).
