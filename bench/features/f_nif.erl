%% Calls of NIFs in a shared object.
-module(f_nif).
-export([lines/0]).
-targets([native]).
-on_load(load/0).
-nifs([add/2, dirty_add/2, swap_pairs/1, copy_binary/1, box/1, unbox/1]).

-spec lines() -> [{string(), fun(() -> fun(() -> term()))}].
lines() ->
    [{"5,000,000 calls that add", fun() -> fun() -> count_up(5_000_000, 0) end end},
     {"5,000 dirty calls that add", repeated(5_000, 0, fun(Sum) -> dirty_add(Sum, 1) end)},
     {"50,000 lists of 100 pairs",
      repeated(50_000, [{N, value} || N <- lists:seq(1, 100)], fun(Pairs) -> element(2, swap_pairs(Pairs)) end)},
     {"500,000 binaries of 200 bytes", repeated(500_000, binary:copy(<<7>>, 200), fun copy_binary/1)},
     {"200,000 resources", repeated(200_000, 0, fun(N) -> unbox(box(N + 1)) end)}].

-spec count_up(non_neg_integer(), integer()) -> integer().
count_up(0, Sum) -> Sum;
count_up(Left, Sum) -> count_up(Left - 1, add(Sum, Left)).

-spec repeated(pos_integer(), State, fun((State) -> State)) -> fun(() -> fun(() -> integer())).
repeated(Times, First, Step) ->
    fun() -> fun() -> erlang:phash2(repeat(Times, First, Step)) end end.

-spec repeat(non_neg_integer(), State, fun((State) -> State)) -> State.
repeat(0, State, _Step) -> State;
repeat(Left, State, Step) -> repeat(Left - 1, Step(State), Step).

-spec load() -> ok | {error, term()}.
load() -> erlang:load_nif("./f_nif", 0).

-spec add(integer(), integer()) -> integer().
add(_, _) -> erlang:nif_error(not_loaded).

-spec dirty_add(integer(), integer()) -> integer().
dirty_add(_, _) -> erlang:nif_error(not_loaded).

-spec swap_pairs([{A, B}]) -> {ok, [{B, A}]}.
swap_pairs(_) -> erlang:nif_error(not_loaded).

-spec copy_binary(binary()) -> binary().
copy_binary(_) -> erlang:nif_error(not_loaded).

-spec box(integer()) -> reference().
box(_) -> erlang:nif_error(not_loaded).

-spec unbox(reference()) -> integer().
unbox(_) -> erlang:nif_error(not_loaded).
