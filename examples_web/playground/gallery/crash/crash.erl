%% A process that fails harms no other. In a stack trace, click on a line.
-module(crash).
-export([main/1, mean/1]).

-spec main([string()]) -> ok.
main(_Args) ->
    apart([1, 2, 6]),
    apart([]),
    io:format("~nNow in the main process:~n"),
    io:format("~p~n", [?MODULE:mean([1, two])]).

-spec apart(list()) -> ok.
apart(Numbers) ->
    {_, Monitor} = spawn_monitor(fun() -> exit({mean, mean(Numbers)}) end),
    receive
        {'DOWN', Monitor, process, _, {mean, Mean}} ->
            io:format("The mean of ~w is ~p.~n", [Numbers, Mean]);
        {'DOWN', Monitor, process, _, {Reason, _Stack}} ->
            io:format("The process for ~w died of ~p.~n", [Numbers, Reason])
    end.

-spec mean(list()) -> float().
mean(Numbers) ->
    lists:sum(Numbers) / length(Numbers).
