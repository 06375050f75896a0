%% Terms, as a NIF sees and makes them.
-module(nif_terms).
-export([main/1]).
-nifs([rebuild/1, dirty_rebuild/1, round_trip/1, describe/1, fits/1, compare/2, hash/1,
       read_text/3, make_text/2, reverse/1, zip/2, repeat/2, through_queue/2, print/1, fail/1,
       dirty_fail/1, check_system/2]).

-define(LATIN1, 1).
-define(UTF8, 2).

main(_) ->
    not_loaded = failure(fun() -> hash(a) end),
    ok = erlang:load_nif("./nif_terms", 0),
    copies(),
    numbers(),
    texts(),
    collections(),
    binaries(),
    exceptions(),
    system().

samples() ->
    <<_:3, Unaligned:100/binary, _:5>> = list_to_binary(lists:seq(0, 100)),
    [0, -1, 1 bsl 59, -(1 bsl 63), (1 bsl 64) - 1, 1 bsl 64, 0.0, 1.0e300, atom, 'åtøm', '☃', [], "text",
     [0 | 0], {}, {0, {0}}, erlang:make_tuple(100, 0), <<>>, <<1:3>>, Unaligned, binary:copy(<<7>>, 5000), #{},
     #{0 => 0, a => [b]}, maps:from_keys(lists:seq(0, 300), {x}), self(), make_ref(), fun main/1,
     list_to_port("#Port<0.4711>")].

copies() ->
    [Term = Copy(Term) || Term <- [samples() | samples()], Copy <- [fun rebuild/1, fun dirty_rebuild/1, fun round_trip/1]],
    [true = hash(Term) =:= erlang:phash2(Term) || Term <- samples()],
    show([describe(Term) || Term <- samples()]),
    show([compare(A, B) || {A, B} <- [{0, 0.0}, {0, 0}, {a, 1}, {{1}, {2}}, {"a", "a"}]]),
    show([print(Term) || Term <- [0, {a, [1.5 | b]}, "text", #{'A' => -1}]]).

numbers() ->
    show([fits(Sign * (1 bsl Bits) + Step) || Bits <- [31, 32, 63, 64], Sign <- [1, -1], Step <- [-1, 0]]),
    [0, 0, 0, 0] = fits(1.0).

texts() ->
    show([read_text(Text, Room, Encoding)
          || Text <- ["", "abc", "aåb", "a☃", [$a | b], [-1], abc, 'aåb', 'a☃', 1], Room <- [0, 3, 4, 9],
             Encoding <- [?LATIN1, ?UTF8]]),
    {'Ã¥', "Ã¥"} = make_text([<<16#c3>>, 16#a5], ?LATIN1),
    {'å', "å"} = make_text(<<"å"/utf8>>, ?UTF8),
    {refused, [_ | _]} = make_text(lists:duplicate(256, $a), ?UTF8),
    badarg = failure(fun() -> make_text(<<255>>, ?UTF8) end).

collections() ->
    {3, [c, 0, a]} = reverse([a, 0, c]),
    badarg = failure(fun() -> reverse([a | b]) end),
    true = {0, #{b => 2}} =:= zip({0, b}, {0, 2}),
    duplicate = zip({a, b, a}, {1, 2, 3}),
    Numbers = list_to_tuple(lists:seq(0, 99)),
    true = {0, #{N => N || N <- lists:seq(1, 99)}} =:= zip(Numbers, Numbers).

binaries() ->
    {<<"abab">>, <<"ba">>} = repeat(<<"ab">>, 2),
    {Whole, Inner} = repeat(<<"abc">>, 10000),
    Whole = binary:copy(<<"abc">>, 10000),
    Whole = <<"a", Inner/binary, "c">>,
    Pieces = [binary:copy(<<N>>, N * 3 rem 200) || N <- lists:seq(1, 70)] ++ [<<>>, Inner],
    <<_:5/binary, Rest/binary>> = list_to_binary(Pieces),
    true = <<Rest/binary, Rest/binary, "!">> =:= list_to_binary(through_queue(Pieces, 5)),
    badarg = failure(fun() -> through_queue([<<"a">>, $b], 0) end).

exceptions() ->
    [begin
         badarg = failure(fun() -> Fail(infinity) end),
         0 = failure(fun() -> Fail(0) end),
         try Fail({my, "reason"}) catch error:{my, "reason"}:Trace -> show(hd(Trace)) end
     end || Fail <- [fun fail/1, fun dirty_fail/1]].

system() ->
    true = os:putenv("CLAUSE_SET", "yes"),
    Before = {erlang:system_time(microsecond), erlang:unique_integer([monotonic])},
    {"29", Schedulers, Time, {_, _, _}, Unique, Reference} = check_system(made_in_load, 0),
    Schedulers = erlang:system_info(schedulers),
    true = Time >= element(1, Before) - 1 andalso Unique > element(2, Before) andalso is_reference(Reference),
    show(lists:sort(?MODULE:module_info(nifs))).

show(Term) -> io:format("~w~n", [Term]).

failure(Fun) ->
    try Fun() of Value -> {returned, Value} catch error:Reason -> Reason end.

rebuild(_) -> erlang:nif_error(not_loaded).
dirty_rebuild(_) -> erlang:nif_error(not_loaded).
round_trip(_) -> erlang:nif_error(not_loaded).
describe(_) -> erlang:nif_error(not_loaded).
fits(_) -> erlang:nif_error(not_loaded).
compare(_, _) -> erlang:nif_error(not_loaded).
hash(_) -> erlang:nif_error(not_loaded).
read_text(_, _, _) -> erlang:nif_error(not_loaded).
make_text(_, _) -> erlang:nif_error(not_loaded).
reverse(_) -> erlang:nif_error(not_loaded).
zip(_, _) -> erlang:nif_error(not_loaded).
repeat(_, _) -> erlang:nif_error(not_loaded).
through_queue(_, _) -> erlang:nif_error(not_loaded).
print(_) -> erlang:nif_error(not_loaded).
fail(_) -> erlang:nif_error(not_loaded).
dirty_fail(_) -> erlang:nif_error(not_loaded).
check_system(_, _) -> erlang:nif_error(not_loaded).
