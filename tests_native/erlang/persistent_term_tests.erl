%% Persistent terms, and the release of those that are replaced or erased.
-module(persistent_term_tests).
-export([main/1]).

main(_) ->
    basics(),
    keys_match_exactly(),
    many_keys(),
    values_outlive_their_keys(),
    a_released_value_in_transit(),
    io:format("persistent terms ok~n").

basics() ->
    #{count := Count, memory := Memory} = persistent_term:info(),
    badarg = error_of(fun() -> persistent_term:get(key) end),
    fallback = persistent_term:get(key, fallback),
    ok = persistent_term:put_new(key, lists:seq(1, 1000)),
    ok = persistent_term:put_new(key, lists:seq(1, 1000)),
    badarg = error_of(fun() -> persistent_term:put_new(key, other) end),
    #{count := NewCount, memory := NewMemory} = persistent_term:info(),
    {1, true} = {NewCount - Count, NewMemory - Memory >= 16000},
    true = erts_debug:same(persistent_term:get(key), persistent_term:get(key)),
    ok = persistent_term:put(key, immediate),
    {key, immediate} = lists:keyfind(key, 1, persistent_term:get()),
    {true, false} = {persistent_term:erase(key), persistent_term:erase(key)},
    false = lists:keyfind(key, 1, persistent_term:get()),
    ok = persistent_term:put_new(key, again),
    again = persistent_term:get(key, fallback).

keys_match_exactly() ->
    Keys = [1, 1.0, 0.0, -0.0, {1}, {1.0}, #{1 => a}, #{1.0 => a}, <<0:800>>, make_ref(),
            fun main/1, 1 bsl 64],
    [ok = persistent_term:put(Key, [Key]) || Key <- Keys],
    [[Key] = persistent_term:get(binary_to_term(term_to_binary(Key))) || Key <- Keys].

many_keys() ->
    #{count := Count} = persistent_term:info(),
    Numbers = lists:seq(1, 500),
    [ok = persistent_term:put({many, N}, N) || N <- Numbers],
    [true = persistent_term:erase({many, N}) || N <- Numbers, N rem 10 =/= 0],
    Kept = lists:seq(10, 500, 10),
    Kept = [N || N <- Numbers, persistent_term:get({many, N}, gone) =:= N],
    Kept = lists:sort([N || {{many, N}, _} <- persistent_term:get()]),
    #{count := NewCount} = persistent_term:info(),
    50 = NewCount - Count.

values_outlive_their_keys() ->
    Table = ets:new(table, []),
    Holders = [begin
                   ok = persistent_term:put(shared, value(N)),
                   Value = persistent_term:get(shared),
                   Hold = fun() -> receive go -> receive Mail -> exit([Value, Mail]) end end end,
                   {Pid, Monitor} = spawn_monitor(Hold),
                   Pid ! Value,
                   put(N, Value),
                   ets:insert(Table, {N, Value}),
                   timer:sleep(1),
                   {N, Pid, Monitor}
               end || N <- lists:seq(1, 20)],
    true = persistent_term:erase(shared),
    [begin
         Value = value(N),
         Pid ! go,
         receive {'DOWN', Monitor, _, _, Reason} -> [Value, Value] = Reason end,
         Value = get(N),
         Value = ets:lookup_element(Table, N, 2)
     end || {N, Pid, Monitor} <- Holders].

%% A process that has been rid of an area must not be handed it again by one that has not.
a_released_value_in_transit() ->
    Self = self(),
    Ring = lists:foldl(fun(_, Next) -> spawn_link(fun() -> relay(Next) end) end, Self, lists:seq(1, 30)),
    [begin
         ok = persistent_term:put(moving, value(N)),
         Ring ! {0, N, persistent_term:get(moving)},
         timer:sleep(0)
     end || N <- lists:seq(1, 20)],
    circulate(Ring, 20).

circulate(_, 0) -> ok;
circulate(Ring, Left) ->
    receive {Laps, N, Value} when is_integer(N) ->
        Value = value(N),
        ok = persistent_term:put(moving, value(-Left)),
        if
            Laps =:= 20 -> circulate(Ring, Left - 1);
            true -> Ring ! {Laps + 1, N, Value}, circulate(Ring, Left)
        end
    end.

relay(Next) -> receive Message -> Next ! Message, relay(Next) end.

value(N) -> {lists:duplicate(10, N), <<N:800>>, #{N => N bsl 70}, fun() -> N end}.

error_of(Fun) -> try Fun() catch error:Reason -> Reason end.
