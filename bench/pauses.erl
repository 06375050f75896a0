%% The longest time for which one process holds its scheduler in the operations that are not split into portions.
%% The first four work on ten million list cells, and the others on the largest bignums that there are.
-module(pauses).
-export([main/1]).

-spec main([string()]) -> ok.
main(_) ->
    List = lists:seq(1, 10_000_000),
    Receiver = spawn(fun() -> receive after infinity -> ok end end),
    Table = ets:new(table, []),
    ets:insert(Table, {key, List}),
    report(collection, fun erlang:garbage_collect/0),
    report(message, fun() -> Receiver ! List end),
    report(lookup, fun() -> ets:lookup(Table, key) end),
    report(key, fun() -> ets:member(Table, List) end),
    Half = binary:decode_unsigned(rand:bytes(260_000)),
    Whole = Half * Half,
    report(product, fun() -> Half * (Half - 1) end),
    report(quotient, fun() -> Whole div Half end),
    report(digits, fun() -> integer_to_binary(Whole) end).

-spec report(atom(), fun(() -> term())) -> ok.
report(Name, Operation) ->
    Times = [element(1, timer:tc(Operation, millisecond)) || _ <- [1, 2, 3]],
    io:format("~s ~w ms~n", [Name, lists:max(Times)]).
