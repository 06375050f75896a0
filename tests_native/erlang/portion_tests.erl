%% Builtins whose work grows with their input let another process take turns, and give the same results.
-module(portion_tests).
-export([main/1]).

%% Each input is worth at least five time slices.
-define(CELLS, 700_000).
-define(ENTRIES, 170_000).
-define(LEAST_TURNS, 4).

main(_) ->
    erlang:system_flag(schedulers_online, 1),
    Turns = atomics:new(1, []),
    spawn_link(fun() -> take_turns(Turns) end),
    Counts = [{Name, count_turns(Turns, Name, Operation, Expected)}
              || Group <- [fun on_lists/0, fun on_binaries/0, fun on_terms/0, fun on_maps/0, fun on_tables/0],
                 {Name, Operation, Expected} <- Group()],
    %% OTP does some of them in one go.
    IsClause = erlang:is_builtin(clause, compile_module, 1),
    [] = [{Name, Count} || IsClause, {Name, Count} <- Counts, Count < ?LEAST_TURNS],
    io:format("~w operations~n", [length(Counts)]).

take_turns(Turns) ->
    atomics:add(Turns, 1, 1),
    erlang:yield(),
    take_turns(Turns).

count_turns(Turns, Name, Operation, Expected) ->
    Before = atomics:get(Turns, 1),
    Result = try Operation() catch error:Reason -> Reason end,
    Count = atomics:get(Turns, 1) - Before,
    {Name, true} = {Name, if is_function(Expected) -> Expected(Result); true -> Result =:= Expected end},
    Count.

bytes(Count) -> binary:copy(<<"abcdefghij">>, Count div 10).

has_length(Length) -> fun(List) -> length(List) =:= Length end.

on_lists() ->
    List = binary_to_list(bytes(?CELLS)),
    Improper = List ++ tail,
    Tuple = list_to_tuple(List),
    [{length, fun() -> length(List) end, ?CELLS},
     {applied_length, fun() -> hd(lists:map(fun erlang:length/1, [List])) end, ?CELLS},
     {improper_length, fun() -> length(Improper) end, badarg},
     {append, fun() -> List ++ tail end, Improper},
     {subtract, fun() -> List -- "a" end, tl(List)},
     {improper_subtract, fun() -> "a" -- Improper end, badarg},
     {reverse, fun() -> lists:reverse(List) end, has_length(?CELLS)},
     {member, fun() -> lists:member(absent, List) end, false},
     {keyfind, fun() -> lists:keyfind(absent, 1, List) end, false},
     {list_to_tuple, fun() -> list_to_tuple(List) end, fun(Made) -> tuple_to_list(Made) =:= List end},
     {tuple_to_list, fun() -> tuple_to_list(Tuple) end, List}].

on_binaries() ->
    Binary = bytes(?CELLS),
    List = binary_to_list(Binary),
    [{binary_to_list, fun() -> binary_to_list(Binary) end, List},
     {list_to_binary, fun() -> list_to_binary(List) end, Binary},
     {iolist_size, fun() -> iolist_size(List) end, ?CELLS},
     {characters_to_binary, fun() -> unicode:characters_to_binary(List) end, Binary},
     {characters_to_list, fun() -> unicode:characters_to_list(Binary) end, List},
     {matches, fun() -> binary:matches(Binary, [<<"a">>, <<"ef">>]) end, has_length(?CELLS div 5)}].

on_terms() ->
    List = lists:append(lists:duplicate(?CELLS div 1000, lists:seq(1, 1000))),
    External = term_to_binary(List),
    Binary = bytes(2 * ?CELLS),
    <<131, Plain/binary>> = term_to_binary(Binary),
    Compressed = <<131, 80, (byte_size(Plain)):32, (zlib:compress(Plain))/binary>>,
    [{term_to_binary, fun() -> term_to_binary(List) end, External},
     {binary_to_term, fun() -> binary_to_term(External) end, List},
     {compress, fun() -> term_to_binary(Binary, [compressed]) end, Compressed},
     {inflate, fun() -> binary_to_term(Compressed, [used]) end, {Binary, byte_size(Compressed)}},
     {phash2, fun() -> erlang:phash2(List) end, fun is_integer/1}].

on_maps() ->
    Keys = lists:seq(1, ?ENTRIES),
    Pairs = [{Key, old} || Key <- Keys],
    Old = maps:from_keys(Keys, old),
    New = maps:from_keys(tl(Keys), new),
    [{from_list, fun() -> maps:from_list(Pairs) end, Old},
     {keys, fun() -> maps:keys(Old) end, has_length(?ENTRIES)},
     {merge_smaller, fun() -> maps:merge(Old, New) end, New#{1 => old}},
     {merge_larger, fun() -> maps:merge(New, Old) end, Old}].

on_tables() ->
    Table = ets:new(table, []),
    ets:insert(Table, [{Key} || Key <- lists:seq(1, ?ENTRIES)]),
    [{select, fun() -> ets:select(Table, [{{'$1'}, [{'<', '$1', 2}], ['$1']}]) end, [1]},
     {tab2list, fun() -> ets:tab2list(Table) end, has_length(?ENTRIES)},
     {select_delete, fun() -> ets:select_delete(Table, [{{'_'}, [], [true]}]) end, ?ENTRIES}].
