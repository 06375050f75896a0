%% The longest time for which one process holds its scheduler in the two operations that are not split
%% into portions: a major collection and the copy of a message. Both work on ten million list cells.
-module(pauses).
-export([main/1]).

-spec main([string()]) -> ok.
main(_) ->
    List = lists:seq(1, 10_000_000),
    Receiver = spawn(fun() -> receive after infinity -> ok end end),
    report(collection, fun erlang:garbage_collect/0),
    report(message, fun() -> Receiver ! List end).

-spec report(atom(), fun(() -> term())) -> ok.
report(Name, Operation) ->
    Times = [element(1, timer:tc(Operation, millisecond)) || _ <- [1, 2, 3]],
    io:format("~s ~w ms~n", [Name, lists:max(Times)]).
