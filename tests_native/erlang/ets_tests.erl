%% Tables: each type against a model, then traversal, updates, ownership and errors.
-module(ets_tests).
-export([main/1]).

-define(TYPES, [set, ordered_set, bag, duplicate_bag]).
-define(END, '$end_of_table').
-define(ALL, [{'_', [], ['$_']}]).

main(_) ->
    rand:seed(exsss, 1),
    [agrees_with_model(Type, Key) || Type <- ?TYPES, Key <- [fun(N) -> N end, fun mixed_key/1]],
    [Test(Type) || Test <- [fun fixed_traversal/1, fun chunks/1, fun large/1], Type <- ?TYPES],
    [updates(Type) || Type <- [set, ordered_set]],
    order(),
    replacing(),
    names(),
    ownership(),
    info(),
    errors(),
    io:put_chars("ets ok\n").

mixed_key(N) ->
    element(N rem 5 + 1, {N, {item, N}, integer_to_list(N), <<N:800>>, N bsl 70}).

%% The model maps each key to its objects. The table grows to several levels and shrinks again.
agrees_with_model(Type, Key) ->
    Table = ets:new(model, [Type]),
    Phase = fun(Inserts, Start) ->
        Step = fun(_, Model) ->
            Object = {Key(rand:uniform(900)), rand:uniform(2)},
            step(Table, Type, rand:uniform(10) =< Inserts, Object, Model)
        end,
        Model = lists:foldl(Step, Start, lists:seq(1, 2500)),
        Objects = lists:sort(lists:append(maps:values(Model))),
        Objects = lists:sort(ets:tab2list(Table)),
        Keys = lists:sort(maps:keys(Model)),
        Keys = lists:sort(walk(Table, first, next)),
        Keys = lists:sort(walk(Table, last, prev)),
        Objects = lists:sort(slots(Table, 0)),
        true = ets:info(Table, size) =:= length(Objects),
        Model
    end,
    lists:foldl(Phase, #{}, [9, 0, 5]),
    ets:delete(Table).

step(Table, Type, Inserts, {Key, _} = Object, Model) ->
    Old = maps:get(Key, Model, []),
    New = case {Inserts, rand:uniform(3)} of
        {true, 1} when Old =/= [] -> false = ets:insert_new(Table, Object), Old;
        {true, _} -> true = ets:insert(Table, Object), inserted(Type, Object, Old);
        {false, 1} -> Old = ets:take(Table, Key), [];
        {false, 2} -> true = ets:delete(Table, Key), [];
        {false, 3} -> true = ets:delete_object(Table, Object), [O || O <- Old, O =/= Object]
    end,
    New = ets:lookup(Table, Key),
    true = ets:member(Table, Key) =:= (New =/= []),
    if New =:= [] -> maps:remove(Key, Model); true -> Model#{Key => New} end.

inserted(duplicate_bag, Object, Old) -> Old ++ [Object];
inserted(bag, Object, Old) -> Old ++ [Object || not lists:member(Object, Old)];
inserted(_, Object, _) -> [Object].

walk(Table, First, Next) -> walk_from(ets:First(Table), fun(Key) -> ets:Next(Table, Key) end).

walk_from(?END, _) -> [];
walk_from(Key, Next) -> [Key | walk_from(Next(Key), Next)].

slots(Table, Number) ->
    case ets:slot(Table, Number) of
        ?END -> [];
        Objects -> Objects ++ slots(Table, Number + 1)
    end.

filled(Type, Count) ->
    Table = ets:new(filled, [Type, public]),
    true = ets:insert(Table, [{N, N rem 10} || N <- lists:seq(1, Count)]),
    Table.

%% Each key that stays is seen once, whatever is deleted and inserted on the way.
fixed_traversal(Type) ->
    Table = filled(Type, 500),
    true = ets:safe_fixtable(Table, true),
    Churn = fun(Key) ->
        ets:delete(Table, Key),
        is_integer(Key) andalso Key rem 2 =:= 0 andalso ets:insert(Table, [{Key, back}, {{new, Key}, 0}]),
        ets:next(Table, Key)
    end,
    true = lists:sort([K || K <- walk_from(ets:first(Table), Churn), is_integer(K)]) =:= lists:seq(1, 500),
    250 = ets:select_count(Table, [{{'_', back}, [], [true]}]),
    true = ets:delete_all_objects(Table),
    ?END = ets:next(Table, 2),
    true = ets:insert(Table, {2, again}),
    true = ets:safe_fixtable(Table, false),
    [{2, again}] = ets:tab2list(Table),
    {2, [{2, again}]} = ets:last_lookup(Table),
    ?END = ets:next_lookup(Table, 2).

chunks(Type) ->
    Table = filled(Type, 100),
    ets:insert(Table, [{7, N} || N <- lists:seq(10, 30)]),
    Gather = fun
        Gather(?END) -> [];
        Gather({Chunk, More}) when length(Chunk) =< 7 ->
            Copy = binary_to_term(term_to_binary(More)),
            Chunk ++ Gather(ets:select(ets:repair_continuation(Copy, ?ALL)))
    end,
    Expected = lists:sort(ets:tab2list(Table)),
    Expected = lists:sort(Gather(ets:select(Table, ?ALL, 7))),
    {[[1]], ?END} = ets:match(Table, {1, '$1'}, 5),
    ?END = ets:match_object(Table, {none, '_'}, 5).

%% Enough for each of these to need several portions.
large(Type) ->
    Table = filled(Type, 20000),
    false = ets:insert_new(Table, [{-N, new} || N <- lists:seq(1, 10000)] ++ [{1, old}]),
    none = cause(insert, [Table, [{-N, new} || N <- lists:seq(1, 10000)] ++ [bad]]),
    20000 = length(ets:tab2list(Table)),
    {Chunk, _} = ets:select(Table, ?ALL, 15000),
    15000 = length(Chunk),
    6000 = ets:select_delete(Table, [{{'_', '$1'}, [{'>', '$1', 6}], [true]}]),
    14000 = ets:select_count(Table, [{'_', [], [true]}]),
    14000 = ets:select_delete(Table, [{'_', [], [true]}]),
    ?END = ets:first(Table).

updates(Type) ->
    Table = ets:new(updates, [Type, {keypos, 2}]),
    5 = ets:update_counter(Table, key, 5, {tag, ignored, 0, 0}),
    [1, 0, 9, 1 bsl 80] = ets:update_counter(Table, key, [{4, 1}, {3, 1, 5, 0}, {3, -1, 0, 9}, {4, (1 bsl 80) - 1}]),
    1 bsl 80 = ets:update_counter(Table, key, {4, 0}),
    Before = [{tag, key, 9, 1 bsl 80}] = ets:lookup(Table, key),
    none = cause(update_counter, [Table, key, [{3, 1}, {1, 1}]]),
    position = cause(update_counter, [Table, key, [{3, 1}, {4, 1}, {5, 1}]]),
    keypos = cause(update_element, [Table, key, [{1, other}, {2, other}]]),
    badkey = cause(update_counter, [Table, absent, 1]),
    default = cause(update_counter, [Table, absent, 1, {short}]),
    none = cause(update_counter, [Table, absent, 1, {a, b, c}]),
    Before = ets:tab2list(Table),
    false = ets:update_element(Table, absent, {1, x}),
    true = ets:update_element(Table, key, [{1, "text"}, {4, 0}]),
    true = ets:update_element(Table, {other}, {1, x}, {a, b}),
    [{x, {other}}, {"text", key, 9, 0}] = lists:sort(ets:tab2list(Table)),
    "text" = ets:lookup_element(Table, key, 1),
    fallback = ets:lookup_element(Table, absent, 1, fallback).

order() ->
    Table = ets:new(order, [ordered_set]),
    ets:insert(Table, [{{A, B}} || A <- lists:seq(1, 40), B <- [x, y, z]] ++ [{1}, {1.0}, {"text"}]),
    [{1.0}] = ets:lookup(Table, 1),
    [] = ets:match_object(Table, {1}),
    none = cause(next, [Table, ?END]),
    {{7, x}, {6, z}} = {ets:next(Table, {7, a}), ets:prev(Table, {7, a})},
    [[x], [y], [z]] = ets:match(Table, {{7, '$1'}}),
    Two = [{{{9, '_'}}, [], ['$_']}, {{{3, y}}, [], ['$_']}],
    [{{9, z}}, {{9, y}}, {{9, x}}, {{3, y}}] = ets:select_reverse(Table, Two),
    {[{{3, y}}, {{9, x}}], Forward} = ets:select(Table, Two, 2),
    {[{{9, y}}, {{9, z}}], _} = ets:select(Forward),
    {[{"text"}, {{40, z}}], Backward} = ets:select_reverse(Table, ?ALL, 2),
    {[{{40, y}}, {{40, x}}], _} = ets:select_reverse(Backward),
    [2, 5] = ets:select(Table, [{{{N, x}}, [], [N]} || N <- [5, 2, 5]]),
    [["ext"]] = ets:match(Table, {[$t | '$1']}).

replacing() ->
    Double = [{{'$1', '$2'}, [{'>', '$2', 7}], [{{'$1', [{'*', '$2', 2}]}}]}],
    [begin
        Table = filled(Type, 100),
        20 = ets:select_replace(Table, Double),
        [{18, [16]}] = ets:lookup(Table, 18),
        100 = ets:info(Table, size),
        100 = ets:select_replace(Table, [{{'_', '_'}, [], [{{{element, 1, '$_'}, new}}]}]),
        [none = cause(select_replace, [Table, [{'$1', [], [Body]}]])
         || Body <- ['$1', {{{element, 1, '$1'}, new}}, {{{element, 1, '$_'}, new}}]],
        none = cause(select_replace, [Table, [{{'$1', '$2'}, [], [{{'$2', '$1'}}]}]])
     end || Type <- ?TYPES -- [bag]],
    Bag = ets:new(bag, [duplicate_bag]),
    ets:insert(Bag, [{key, N} || N <- [8, 1, 9, 8]]),
    3 = ets:select_replace(Bag, Double),
    [[16], 1, [18], [16]] = ets:lookup_element(Bag, key, 2),
    table_type = cause(select_replace, [filled(bag, 1), Double]).

names() ->
    first = ets:new(first, [named_table]),
    Reference = ets:whereis(first),
    already_exists = cause(new, [first, [named_table]]),
    second = ets:rename(Reference, second),
    {undefined, Reference} = {ets:whereis(first), ets:whereis(second)},
    true = lists:member(second, ets:all()),
    true = ets:delete(second),
    false = lists:member(second, ets:all()),
    undefined = ets:info(Reference),
    id = cause(lookup, [Reference, key]).

in_process(Fun) ->
    {Pid, Monitor} = spawn_monitor(fun() -> exit({result, Fun()}) end),
    receive {'DOWN', Monitor, process, Pid, {result, Result}} -> {Pid, Result} end.

ownership() ->
    Self = self(),
    {_, Orphan} = in_process(fun() -> ets:new(orphan, [named_table]) end),
    undefined = ets:info(Orphan, size),
    {Owner, Inherited} = in_process(fun() -> ets:new(inherited, [private, {heir, Self, "gift"}]) end),
    receive {'ETS-TRANSFER', Inherited, Owner, "gift"} -> Self = ets:info(Inherited, owner) end,
    {_, Quiet} = in_process(fun() -> ets:new(quiet, [{heir, Self}]) end),
    Self = ets:info(Quiet, owner),
    {_, access} = in_process(fun() -> cause(lookup, [Inherited, key]) end),
    true = ets:setopts(Inherited, [{protection, protected}, {heir, none}]),
    {_, {[], access}} = in_process(fun() -> {ets:lookup(Inherited, key), cause(insert, [Inherited, {key}])} end),
    {_, true} = in_process(fun() -> ets:safe_fixtable(Inherited, true) end),
    false = ets:info(Inherited, safe_fixed),
    owner = cause(give_away, [Inherited, Self, gift]),
    none = cause(give_away, [Inherited, Owner, gift]),
    {Taker, Monitor} = spawn_monitor(fun() -> receive Message -> exit(Message) end end),
    true = ets:give_away(Inherited, Taker, gift),
    receive {'DOWN', Monitor, process, Taker, Reason} -> {'ETS-TRANSFER', Inherited, Self, gift} = Reason end,
    undefined = ets:info(Inherited),
    receive Stray -> error({stray, Stray}) after 0 -> ok end.

info() ->
    Self = self(),
    Table = ets:new(info, [bag, public, compressed, {keypos, 2}, {write_concurrency, auto}]),
    [{id, Table}, {decentralized_counters, true}, {read_concurrency, false}, {write_concurrency, auto},
     {compressed, true}, {memory, _}, {owner, Self}, {heir, none}, {name, info}, {size, 0}, {node, nonode@nohost},
     {named_table, false}, {type, bag}, {keypos, 2}, {protection, public}] = ets:info(Table),
    [ets:safe_fixtable(Table, Fixes) || Fixes <- [true, true, true, false]],
    {Time, [{Self, 2}]} = ets:info(Table, safe_fixed_monotonic_time),
    true = Time =< erlang:monotonic_time(),
    Private = ets:new(binaries, [private]),
    Empty = ets:info(Private, memory),
    ets:insert(Private, {key, binary:copy(<<1>>, 1000)}),
    true = ets:info(Private, memory) > Empty,
    {_, [{_, 1000, _}]} = in_process(fun() -> ets:info(Private, binary) end).

errors() ->
    Set = filled(set, 3),
    Cases = [
        {type, lookup, [make_ref(), key]}, {type, info, [42]}, {id, insert, [absent, bad]},
        {none, new, [name, [{keypos, 0}]]}, {none, new, [name, [set | bag]]}, {none, new, ["name", []]},
        {none, insert, [Set, {}]}, {none, insert, [Set, [{4} | {5}]]}, {none, delete_object, [Set, key]},
        {badkey, lookup_element, [Set, 9, 1]}, {none, lookup_element, [Set, 1, 3]}, {none, next, [Set, 9]},
        {table_type, update_counter, [filled(bag, 1), 1, 1]}, {none, slot, [Set, -1]}, {none, info, [Set, bad]},
        {none, select, [Set, [bad]]}, {none, select, [Set, ?ALL, 0]}, {none, select, [bad]},
        {none, select, [{Set, 0, 1, make_ref(), [], 0}]}, {none, setopts, [Set, [public]]},
        {none, safe_fixtable, [Set, bad]}, {none, rename, [Set, "name"]}, {none, whereis, [Set]}
    ],
    [{Cause, Function, Arguments} = {cause(Function, Arguments), Function, Arguments}
     || {Cause, Function, Arguments} <- Cases],
    3 = ets:info(Set, size).

cause(Function, Arguments) ->
    try apply(ets, Function, Arguments) of
        Result -> {returned, Result}
    catch error:badarg:Stack ->
        [{ets, Function, Arguments, Details} | _] = Stack,
        #{module := erl_stdlib_errors} = Info = proplists:get_value(error_info, Details),
        maps:get(cause, Info, none)
    end.
