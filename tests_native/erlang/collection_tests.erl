%% The builtins for maps, lists, tuples and atoms, and the guards as functions.
-module(collection_tests).
-export([main/1]).

main(_) ->
    rand:seed(exsss, {4, 5, 6}),
    [map_against_model(Range) || Range <- [20, 64, 600]],
    [whole_map(Size) || Size <- [0, 1, 32, 33, 500, 70000]],
    [lists_of(Length) || Length <- [0, 5, 100, 70000]],
    [io:format("~w:~w ~kw~n", [Module, Name, [outcome(Module, Name, Arguments) || Arguments <- Calls]])
     || {Module, Name, Calls} <- calls()],
    ok.

key(N) -> element(N rem 5 + 1, {N, {key, N}, integer_to_binary(N), N / 2, [N]}).

map_against_model(Range) ->
    Step = fun(Value, {Map, Model}) ->
                   Key = key(rand:uniform(Range)),
                   Others = [Pair || {Other, _} = Pair <- Model, Other =/= Key],
                   true = is_map_key(Key, Map) =:= (Others =/= Model),
                   {NewMap, NewModel} = case rand:uniform(2) of
                                            1 -> {maps:put(Key, Value, Map), [{Key, Value} | Others]};
                                            2 -> {maps:remove(Key, Map), Others}
                                        end,
                   NewMap = maps:from_list(NewModel),
                   {NewMap, NewModel}
           end,
    lists:foldl(Step, {#{}, []}, lists:seq(1, 1000)).

whole_map(Size) ->
    Pairs = [{key(N), N} || N <- lists:seq(1, Size)],
    Map = maps:from_list([{Key, stale} || {Key, _} <- Pairs] ++ Pairs),
    Size = map_size(Map),
    Listed = maps:to_list(Map),
    Listed = lists:zip(maps:keys(Map), maps:values(Map)),
    Listed = [{Key, Value} || Key := Value <- Map],
    Pairs = lists:keysort(2, Listed),
    {Front, Back} = lists:split(Size div 3, Pairs),
    Map = maps:merge(maps:from_list(Front), maps:from_list(Back)),
    Map = maps:merge(maps:from_keys([Key || {Key, _} <- Back], stale), Map),
    Size = length(maps:to_list(maps:iterator(Map, ordered))).

lists_of(Length) ->
    List = lists:seq(1, Length),
    Pairs = [{N, N} || N <- List],
    {List, [tail]} = lists:split(Length, List ++ [tail]),
    List = lists:reverse(lists:reverse(List, []), []),
    List = tuple_to_list(list_to_tuple(List)),
    Odd = [N || N <- List, N rem 2 =:= 1],
    Rest = [N || N <- List, N rem 2 =:= 0] ++ List,
    Rest = (List ++ List) -- [1.0 | lists:reverse(Odd)],
    true = lists:member(last, List ++ [last]),
    {last} = lists:keyfind(last, 1, Pairs ++ [{last}]),
    Improper = List ++ improper,
    [{error, badarg} = outcome(Module, Name, Arguments)
     || {Module, Name, Arguments} <- [{erlang, '++', [Improper, []]}, {erlang, '--', [Improper, [1]]},
                                      {erlang, '--', [[1], Improper]}, {erlang, length, [Improper]},
                                      {lists, reverse, [Improper, []]}, {lists, member, [0, Improper]},
                                      {lists, keyfind, [0, 1, Improper]}, {maps, from_keys, [Improper, 0]},
                                      {maps, from_list, [Pairs ++ [odd]]}, {erlang, list_to_tuple, [Improper]}]].

calls() ->
    Record = records:create(m, r, [{a, 1}], #{is_exported => false}),
    Long = lists:duplicate(256, $a),
    [{maps, get, [[1, #{1 => a}], [1.0, #{1 => a}], [1, a]]},
     {maps, find, [[0.0, #{0.0 => a}], [-0.0, #{0.0 => a}], [1, a]]},
     {maps, update, [[1, b, #{1 => a}], [2, b, #{1 => a}], [1, b, a]]},
     {maps, take, [[1, #{1 => a, 2 => b}], [3, #{}], [1, a]]},
     {maps, merge, [[#{1 => a, 3 => c}, #{2 => b, 3 => d}], [a, b], [#{}, b]]},
     {maps, keys, [[#{2.0 => a, 3 => b, [] => c}], [a]]},
     {maps, next, [[[0 | #{}]], [[-1 | #{1 => a}]], [[[2] | #{1 => a}]], [[[1 | a] | #{1 => a}]]]},
     {lists, keyfind, [[1.0, 1, [a, {}, {1}]], [1, 2, [{1}, {a, 1.0}]], [a, 0, []], [[1], 1, [{[1.0]} | a]]]},
     {lists, keysearch, [[a, 1, [{a}]], [b, 1, [{a}]]]},
     {lists, keymember, [[a, 1, [{a}]], [a, 1 bsl 40, [{a}]]]},
     {lists, member, [[1, [1.0]], [{1}, [{1} | a]]]},
     {erlang, '++', [[[], a], [[1], a], [a, []]]},
     {erlang, '--', [[[1, 2, 1, 3, 2], [2, 1, 1.0, 2]], [[], a]]},
     {erlang, element, [[1, {a}], [0, {a}], [2, {a}], [1, Record]]},
     {erlang, setelement, [[2, {a, b, c}, x], [4, {a, b, c}, x]]},
     {erlang, insert_element, [[1, {}, x], [3, {a, b}, x], [4, {a, b}, x]]},
     {erlang, delete_element, [[1, {a}], [2, {a, b, c}], [1, {}]]},
     {erlang, append_element, [[{a}, b], [[], b]]},
     {erlang, make_tuple, [[2, a], [-1, a], [1 bsl 24, a], [2, a, [{2, b}, {2, c}]], [2, a, [{3, b}]], [2, a, [b]]]},
     {erlang, size, [[{a}], [<<1:9>>], [Record]]},
     {erlang, is_record, [[Record], [{r}], [Record, r], [{r}, r], [{}, r], [{r}, 1], [Record, m, r], [Record, r, 2],
                          [{r}, r, 1], [{r}, r, -1], [{r}, r, 1.0]]},
     {erlang, is_integer, [[1, 1, 2], [3, 1, 2], [1.0, 1, 2], [1 bsl 70, 0, 1 bsl 71], [a, a, 2]]},
     {erlang, is_function, [[fun key/1, 1], [fun key/1, 1 bsl 70], [a, -1], [a, a]]},
     {erlang, min, [[1, 1.0], [1.0, 1], [a, 2]]},
     {erlang, max, [[1, 1.0], [1.0, 1], [a, 2]]},
     {erlang, 'xor', [[true, false], [true, true], [true, 1]]},
     {erlang, atom_to_list, [['é'], ['жa'], ["a"]]},
     {erlang, atom_to_binary, [['é', latin1], ['é', utf8], ['ж', latin1], [a, utf16]]},
     {erlang, list_to_atom, [["abc"], [Long], [[16#D800]], [[$a | b]]]},
     {erlang, list_to_existing_atom, [["ok"], ["never heard of"], [Long]]},
     {erlang, binary_to_atom, [[<<255>>, utf8], [list_to_binary(Long), utf8], [list_to_binary(Long), latin1],
                               [<<0:2048, 255>>, utf8], [<<"a">>, unicode], [<<1:3>>, utf8]]},
     {erlang, binary_to_existing_atom, [[<<"ok">>, latin1], [<<"never heard of">>, utf8]]},
     {erlang, phash2, [[a, 1], [a, 0], [a, 1 bsl 32 + 1]]}].

outcome(Module, Name, Arguments) ->
    try
        apply(Module, Name, Arguments)
    catch
        error:Reason -> {error, Reason}
    end.
