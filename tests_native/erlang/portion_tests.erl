%% Builtins whose work grows with their input let another process take turns, and give the same results.
-module(portion_tests).
-export([main/1]).

%% A time slice is worth 128,000 list cells.
-define(MOST_CELLS_PER_TURN, 170_000).

%% By default each input is worth five time slices. An argument gives the number of elements of them all.
main([]) -> check(700_000, 170_000);
main([Count]) -> check(list_to_integer(Count), list_to_integer(Count)).

check(Cells, Entries) ->
    erlang:system_flag(schedulers_online, 1),
    Turns = atomics:new(1, []),
    spawn_link(fun() -> take_turns(Turns) end),
    Counts = [{Name, count_turns(Turns, Name, Operation, Expected)}
              || {Group, Size} <- [{fun on_lists/1, Cells}, {fun on_binaries/1, Cells}, {fun on_terms/1, Cells},
                                   {fun on_iodata/1, Cells},
                                   {fun on_maps/1, Entries}, {fun on_tables/1, Entries}],
                 {Name, Operation, Expected} <- Group(Size)],
    %% OTP does some of them in one go.
    IsClause = erlang:is_builtin(clause, compile_module, 1),
    [] = [{Name, Count} || IsClause, {Name, Count} <- Counts, Count < Cells div ?MOST_CELLS_PER_TURN],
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

on_lists(Cells) ->
    List = binary_to_list(bytes(Cells)),
    Improper = List ++ tail,
    Tuple = list_to_tuple(List),
    [{length, fun() -> length(List) end, Cells},
     {applied_length, fun() -> hd(lists:map(fun erlang:length/1, [List])) end, Cells},
     {improper_length, fun() -> length(Improper) end, badarg},
     {append, fun() -> List ++ tail end, Improper},
     {subtract, fun() -> List -- "a" end, tl(List)},
     {improper_subtract, fun() -> "a" -- Improper end, badarg},
     {reverse, fun() -> lists:reverse(List) end, has_length(Cells)},
     {member, fun() -> lists:member(absent, List) end, false},
     {keyfind, fun() -> lists:keyfind(absent, 1, List) end, false},
     {list_to_tuple, fun() -> list_to_tuple(List) end, fun(Made) -> tuple_to_list(Made) =:= List end},
     {tuple_to_list, fun() -> tuple_to_list(Tuple) end, List}].

on_binaries(Cells) ->
    Binary = bytes(Cells),
    List = binary_to_list(Binary),
    [{binary_to_list, fun() -> binary_to_list(Binary) end, List},
     {list_to_binary, fun() -> list_to_binary(List) end, Binary},
     {iolist_size, fun() -> iolist_size(List) end, Cells},
     {characters_to_binary, fun() -> unicode:characters_to_binary(List) end, Binary},
     {characters_to_list, fun() -> unicode:characters_to_list(Binary) end, List},
     {matches, fun() -> binary:matches(Binary, [<<"a">>, <<"ef">>]) end, has_length(Cells div 5)}].

on_terms(Cells) ->
    List = lists:append(lists:duplicate(Cells div 1000, lists:seq(1, 1000))),
    External = term_to_binary(List),
    Binary = bytes(2 * Cells),
    <<131, Plain/binary>> = term_to_binary(Binary),
    Compressed = <<131, 80, (byte_size(Plain)):32, (zlib:compress(Plain))/binary>>,
    [{term_to_binary, fun() -> term_to_binary(List) end, External},
     {binary_to_term, fun() -> binary_to_term(External) end, List},
     {compress, fun() -> term_to_binary(Binary, [compressed]) end, Compressed},
     {inflate, fun() -> binary_to_term(Compressed, [used]) end, {Binary, byte_size(Compressed)}},
     {phash, fun() -> apply(erlang, list_to_atom("phash"), [List, 1000]) end, fun is_integer/1},
     {phash2, fun() -> erlang:phash2(List) end, fun is_integer/1}].

on_iodata(Cells) ->
    Binary = bytes(Cells),
    List = binary_to_list(Binary),
    Improper = List ++ tail,
    Stream = zlib:open(),
    zlib:deflateInit(Stream),
    {ok, File} = file:open(<<>>, [ram, write]),
    Port = open_port({spawn_driver, "ram_file_drv"}, []),
    [{dictionary, fun() -> zlib:deflateSetDictionary(Stream, List) end, erlang:adler32(Binary)},
     {improper_dictionary, fun() -> zlib:deflateSetDictionary(Stream, Improper) end, badarg},
     {deflate, fun() -> zlib:compress(List) end, zlib:compress(Binary)},
     {zstd, fun() -> zstd:compress(List) end,
      fun(Frame) -> iolist_to_binary(zstd:decompress(Frame)) =:= Binary end},
     {frame_header, fun() -> zstd:get_frame_header(List) end, {error, <<"Unknown frame descriptor">>}},
     {ram_file, fun() -> file:write(File, List) end, ok},
     {port_command, fun() -> port_command(Port, List) end,
      fun(true) -> erlang:port_info(Port, output) =:= {output, Cells} end},
     {subject, fun() -> re:run(List, "b") end, {match, [{1, 1}]}},
     {unicode_subject, fun() -> re:run(List, "b", [unicode]) end, {match, [{1, 1}]}},
     {global_search, fun() -> re:run(Binary, "(a)(b)|(e)(f)", [global]) end,
      fun({match, Found}) -> length(Found) =:= Cells div 5 end}].

on_maps(Entries) ->
    Keys = lists:seq(1, Entries),
    Pairs = [{Key, old} || Key <- Keys],
    Old = maps:from_keys(Keys, old),
    New = maps:from_keys(tl(Keys), new),
    [{from_list, fun() -> maps:from_list(Pairs) end, Old},
     {keys, fun() -> maps:keys(Old) end, has_length(Entries)},
     {merge_smaller, fun() -> maps:merge(Old, New) end, New#{1 => old}},
     {merge_larger, fun() -> maps:merge(New, Old) end, Old}].

on_tables(Entries) ->
    Table = ets:new(table, []),
    Objects = [{Key} || Key <- lists:seq(1, Entries)],
    [{insert, fun() -> ets:insert(Table, Objects) end, true},
     {select, fun() -> ets:select(Table, [{{'$1'}, [{'<', '$1', 2}], ['$1']}]) end, [1]},
     {tab2list, fun() -> ets:tab2list(Table) end, has_length(Entries)},
     {select_delete, fun() -> ets:select_delete(Table, [{{'_'}, [], [true]}]) end, Entries},
     {insert_new, fun() -> ets:insert_new(Table, Objects) andalso ets:safe_fixtable(Table, true) end, true},
     {empty_fixed, fun() -> ets:delete_all_objects(Table), ets:info(Table, size) end, 0},
     {unfix, fun() -> ets:safe_fixtable(Table, false), ets:first(Table) end, '$end_of_table'}].
