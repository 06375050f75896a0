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
                                   {fun on_iodata/1, Cells}, {fun on_comparisons/1, Cells},
                                   {fun on_stored_terms/1, Cells}, {fun on_dictionary/1, Entries},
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
     {bad_character, fun() -> unicode:characters_to_list([[List, -1, $a], <<"b">>]) end,
      {error, List, [[-1, $a], <<"b">>]}},
     {cut_character, fun() -> unicode:characters_to_binary([List | <<16#E2>>]) end, {incomplete, Binary, <<16#E2>>}},
     {matches, fun() -> binary:matches(Binary, [<<"a">>, <<"ef">>]) end, has_length(Cells div 5)}].

on_terms(Cells) ->
    List = lists:append(lists:duplicate(Cells div 1000, lists:seq(1, 1000))),
    External = term_to_binary(List),
    Binary = bytes(6 * Cells),
    <<131, Plain/binary>> = term_to_binary(Binary),
    Compressed = <<131, 80, (byte_size(Plain)):32, (zlib:compress(Plain))/binary>>,
    [{term_to_binary, fun() -> term_to_binary(List) end, External},
     {binary_to_term, fun() -> binary_to_term(External) end, List},
     {compress, fun() -> term_to_binary(Binary, [compressed]) end, Compressed},
     {inflate, fun() -> binary_to_term(Compressed, [used]) end, {Binary, byte_size(Compressed)}},
     {phash, fun() -> apply(erlang, list_to_atom("phash"), [List, 1000]) end, fun is_integer/1},
     {phash2_bits, fun() -> erlang:phash2({<<Binary/binary, 1:1>>}) end,
      fun(Hash) -> <<_:1, Moved/bits>> = <<0:1, Binary/binary, 1:1>>, Hash =:= erlang:phash2({Moved}) end},
     {phash2, fun() -> erlang:phash2(List) end, fun is_integer/1}].

%% Another process collects this one while it compares, so that the terms move.
on_comparisons(Cells) ->
    Make = fun(Last) -> {list_to_tuple(binary_to_list(bytes(Cells))), #{key => lists:seq(1, Cells) ++ [Last]}} end,
    [One, Same, Float, Two] = [Make(Last) || Last <- [1, 1, 1.0, 2]],
    Map = fun(Value) -> maps:from_list([{big, Value} | [{Key, Key} || Key <- lists:seq(1, 40)]]) end,
    [{Name, fun() -> while_collected(Operation) end, Expected}
     || {Name, Operation, Expected} <-
            [{exactly_equal, fun() -> [One =:= Same, One =:= Float, One =/= Two] end, [true, false, true]},
             {equal, fun() -> [One == Float, One /= Two, Map(One) == Map(Float)] end, [true, true, true]},
             {order, fun() -> {One < Two, Two < Float, One >= Float} end, {true, false, true}},
             {min, fun() -> min(Two, One) end, One},
             {applied, fun() -> [apply(erlang, Op, [One, Two]) || Op <- ['==', '=/=', '<']] end, [false, true, true]},
             {in_frame, fun() -> in_frame(One, Same, [1], {2}, <<3>>, 4.0e300) end, {[1], {2}, <<3>>, 4.0e300, 1}},
             {in_receive, fun() -> self() ! Two, self() ! Same, {receive One -> one end, receive Two -> two end} end,
              {one, two}}]].

in_frame(A, B, List, Tuple, Binary, Float) ->
    try
        Length = length(lists:reverse(List)),
        A = B,
        {List, Tuple, Binary, Float, Length}
    catch
        error:{badmatch, _} -> List
    end.

while_collected(Operation) ->
    Self = self(),
    {Collector, Monitor} = spawn_monitor(fun() -> erlang:yield(), garbage_collect(Self) end),
    Result = Operation(),
    receive {'DOWN', Monitor, process, Collector, normal} -> Result end.

on_stored_terms(Cells) ->
    Blob = bytes(1000),
    Value = [[{Key, binary_part(Blob, Key rem 100, 100)} || Key <- lists:seq(1, 1000)] | lists:seq(1, Cells div 2)],
    Table = ets:new(table, []),
    [{insert_large, fun() -> while_collected(fun() -> ets:insert(Table, {key, Value}) end) end,
      fun(true) -> ets:lookup(Table, key) =:= [{key, Value}] end},
     {insert_new_large, fun() -> ets:insert_new(Table, [{new, Value}, {key, 1}]) end,
      fun(false) -> not ets:member(Table, new) end},
     {persistent, fun() -> while_collected(fun() -> persistent_term:put(key, Value) end) end,
      fun(ok) -> persistent_term:get(key) =:= Value end}].

on_dictionary(Entries) ->
    Keys = lists:seq(1, Entries),
    [put(Key, value) || Key <- Keys],
    [{get_keys, fun() -> get_keys(value) end, has_length(Entries)},
     {erase, fun erlang:erase/0, fun(Pairs) -> length(Pairs) >= Entries andalso get() =:= [] end}].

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
