-module(f_ets).
-export([lines/0]).

-spec lines() -> [{string(), fun(() -> fun(() -> term()))}].
lines() ->
    [{"fill and delete a set of 10", fun() -> fill(set, 10, 40000) end},
     {"fill and delete a set of 500,000", fun() -> fill(set, 500000, 1) end},
     {"fill and delete an ordered set of 500,000", fun() -> fill(ordered_set, 500000, 1) end},
     {"look up by name", fun() -> look_up([]) end},
     {"look up by name, with concurrency options",
      fun() -> look_up([{read_concurrency, true}, {write_concurrency, true}]) end},
     {"select from 500,000", fun select/0}].

-spec fill(ets:table_type(), pos_integer(), pos_integer()) -> fun(() -> term()).
fill(Type, Size, Times) ->
    Objects = objects(Size),
    Once = fun(_) ->
               Table = ets:new(table, [Type]),
               [ets:insert(Table, Object) || Object <- Objects],
               ets:delete(Table)
           end,
    fun() -> lists:foreach(Once, lists:seq(1, Times)) end.

-spec look_up([term()]) -> fun(() -> term()).
look_up(Options) ->
    Name = ets:new(list_to_atom(integer_to_list(length(Options))), [named_table, public | Options]),
    ets:insert(Name, objects(1000)),
    fun() -> sum(Name, 1000000, 0) end.

-spec sum(atom(), non_neg_integer(), integer()) -> integer().
sum(_, 0, Sum) -> Sum;
sum(Name, N, Sum) -> sum(Name, N - 1, Sum + length(ets:lookup(Name, N band 1023))).

-spec select() -> fun(() -> term()).
select() ->
    Table = ets:new(table, []),
    ets:insert(Table, objects(500000)),
    fun() -> lists:sum(ets:select(Table, [{{'$1', '$2', '_'}, [{'<', '$2', 100}], ['$1']}])) end.

-spec objects(pos_integer()) -> [tuple()].
objects(Size) -> [{Key * 7919 rem Size, Key rem 1000, <<"value">>} || Key <- lists:seq(1, Size)].
