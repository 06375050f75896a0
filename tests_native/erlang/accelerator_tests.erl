%% Calls each function that has an accelerator on generated input, good and bad, and prints a checksum of the
%% outcomes, which must be OTP's. With a number as its argument it prints that many cases of each instead.
-module(accelerator_tests).
-export([main/1]).

main([]) ->
    [io:format("~s:~s ~b~n", [M, F, erlang:crc32(term_to_binary(cases(M, F, Generate, 150), [deterministic]))])
     || {M, F, Generate} <- functions()],
    Large = maps:from_list([{N, -N} || N <- lists:seq(1, 500)]),
    true = json:encode(Large) =:= json:encode(Large, fun json:encode_value/2),
    Deep = lists:foldl(fun(_, Inner) -> [Inner] end, [], lists:seq(1, 50000)),
    Deep = json:decode(iolist_to_binary(json:encode(Deep))),
    Deep = json:decode(iolist_to_binary(io_lib:format("~s", [io_lib:write(Deep)]))),
    [] = lists:flatten(Deep),
    io:format("large and deep: ok~n");
main([Count]) ->
    [io:format("~w~n", [{M, F, Case}])
     || {M, F, Generate} <- functions(), Case <- cases(M, F, Generate, list_to_integer(Count))].

cases(Module, Function, Generate, Count) ->
    rand:seed(exsss, 8),
    [outcome(Module, Function, spoil(Generate())) || _ <- lists:seq(1, Count)].

outcome(Module, Function, Arguments) ->
    try {Arguments, apply(Module, Function, Arguments)}
    catch
        error:Reason:Trace -> {Arguments, Reason, [{M, F} || {M, F, _, _} <- Trace, M =:= Module]}
    end.

%% Now and then puts a wrong term in place of an argument, an element or a tail.
spoil(Arguments) -> [rarely(25, Argument, fun() -> damage(Argument) end) || Argument <- Arguments].

damage([Head | Tail]) -> rarely(3, [Head | damage(Tail)], fun() -> [damage(Head) | Tail] end);
damage(_) -> pick([bad, -1, 0, 1.5, {}, [], <<1:3>>, <<255>>, [a | b]]).

functions() ->
    Keyed = fun() -> [rand:uniform(6), rand:uniform(3), many(fun() -> pick([x, {number(), number()}]) end)] end,
    [{lists, F, fun() -> [keys()] end} || F <- [sort, usort]]
    ++ [{lists, F, fun() -> [2, lists:enumerate(keys())] end} || F <- [keysort, ukeysort]]
    ++ [{lists, keydelete, Keyed}]
    ++ [{lists, F, fun() -> Keyed() ++ [{new}] end} || F <- [keystore, keyreplace]]
    ++ [{string, F, fun() -> [string()] end} || F <- [lowercase, uppercase, casefold, trim, chomp]]
    ++ [{string, F, fun() -> [string(), separators()] end} || F <- [lexemes, tokens]]
    ++ [{string, F, fun() -> [pick([string(), mutate(utf8(text()))]), pattern(), pick([leading, all, trailing])] end} || F <- [split, find]]
    ++ [{lists, flatten, fun() -> [many(fun() -> term(3) end)] end},
        {string, trim, fun() -> [string(), pick([both, leading, trailing]), separators()] end},
        {string, to_integer, fun() -> [either(pick(["", "-", "+"]) ++ digits() ++ text())] end},
        {json, encode, fun() -> [json(3)] end},
        {json, decode, fun() -> [mutate(iolist_to_binary(json_text(3)))] end},
        {base64, encode, fun() -> [bytes(), base64_options()] end},
        {base64, decode, fun() -> [mutate(base64:encode(bytes(), base64_options())), base64_options()] end},
        {binary, encode_hex, fun() -> [bytes(), pick([lowercase, uppercase])] end},
        {binary, decode_hex, fun() -> [mutate(binary:encode_hex(bytes(), pick([lowercase, uppercase])))] end},
        {binary, join, fun() -> [many(fun bytes/0), bytes()] end},
        {binary, replace, fun() -> [utf8(text()), utf8(pattern()), bytes(), pick([[], [global]])] end},
        {io_lib, write, fun() -> [term(3)] end},
        {io_lib, format, fun() -> [pick(["~p", "~w", "~0p", "~tp", "at ~p"]), [term(3)]] end},
        {io_lib, format, fun format/0}].

pick(Choices) -> lists:nth(rand:uniform(length(Choices)), Choices).
one_of(Generators) -> (pick(Generators))().
many(Generate) -> many(9, Generate).
many(Limit, Generate) -> [Generate() || _ <- lists:seq(2, rand:uniform(Limit))].

rarely(Odds, Usual, Generate) ->
    case rand:uniform(Odds) of
        1 -> Generate();
        _ -> Usual
    end.

number() -> rarely(5, rand:uniform(6), fun() -> float(rand:uniform(6)) end).
integer() -> (rand:uniform(2001) - 1001) bsl pick([0, 0, 0, 20, 48, 70]).
real() -> rarely(6, rand:normal() * math:pow(10, rand:uniform(30) - 12), fun() -> pick([0.0, -0.0, 9.995, 0.5]) end).
atom() -> pick([a, ok, null, true, 'end', an, 'maybe', 'Up', '', 'a b', 'it\'s', n@h_1, 'å', longer_than_8, longer_than_9]).
digits() -> many(pick([4, 22]), fun() -> $0 + rand:uniform(10) - 1 end).
text() -> many(14, fun() -> rarely(40, pick("aabAZz@[ ,,\n\r\t-\"\\"), fun() -> pick([0, 11, 27, 127, 133, 229, 769, 128512]) end) end).
utf8(Text) -> unicode:characters_to_binary(Text).
either(Text) -> pick([Text, utf8(Text)]).
string() -> rarely(12, either(rarely(20, text(), fun() -> lists:append(lists:duplicate(200, "Ab, a")) end)), fun() -> [text(), utf8(text()) | either(text())] end).
pattern() -> either(pick([",", ",", "a", "aa", "ab", "\n", "\r", "\r\n", "", [229]])).
separators() -> pick([" ", ", ", "a\n", "\r\n", ["\r\n"], ["\r\n", $\r, $\n], [], [$a, 229]]).
base64_options() -> pick([#{}, #{mode => urlsafe}, #{padding => false}, #{mode => other, padding => 1}]).

bytes() ->
    Size = rand:uniform(pick([8, 100])) - 1,
    Offset = pick([0, 0, 3]),
    <<_:Offset, Bytes:Size/binary, _/bits>> = rand:bytes(Size + 1),
    Bytes.

mutate(<<>>) ->
    <<>>;
mutate(Text) ->
    {Before, <<_, After/binary>>} = split_binary(Text, rand:uniform(byte_size(Text)) - 1),
    rarely(3, Text, fun() -> iolist_to_binary([Before, pick([[] | "=,:\"]}0e \0\377"]), pick([After, After, []])]) end).

keys() ->
    Leaf = pick([fun number/0, fun integer/0, fun() -> rand:uniform(500) - 250 end, fun real/0, fun atom/0,
                 fun text/0, fun bytes/0, fun() -> term(1) end]),
    many(pick([9, 20, 20, 40, 40, 300]), pick([Leaf, fun() -> {Leaf(), rand:uniform(3)} end, fun() -> {{Leaf()}} end])).

%% Two atoms as keys would make the order of a map depend on the runtime.
map(Value) -> maps:from_list(many(4, fun() -> {pick([key, 1, 2.5, <<"a">>, <<"b\n">>]), Value()} end)).

term(0) ->
    one_of([fun integer/0, fun real/0, fun atom/0, fun text/0, fun() -> utf8(text()) end, fun() -> pick([<<1, 2>>, [1 | 2]]) end]);
term(Depth) ->
    Inner = fun() -> term(rand:uniform(Depth) - 1) end,
    one_of([Inner, fun() -> many(5, Inner) end, fun() -> list_to_tuple(many(5, Inner)) end, fun() -> map(Inner) end]).

json(0) ->
    one_of([fun integer/0, fun real/0, fun atom/0, fun() -> rarely(30, utf8(text() ++ text()), fun bytes/0) end]);
json(Depth) ->
    Inner = fun() -> json(rand:uniform(Depth) - 1) end,
    one_of([fun() -> many(5, Inner) end, fun() -> map(Inner) end]).

json_text(0) ->
    one_of([fun() -> [pick(["", "-"]), pick(["0", [$1 | digits()]]), pick(["", ".50"]), pick(["", "", "e2", "E-400", "e+39"])] end,
            fun() -> pick(["true", "false", "null", "\"\\ud83d\\ude00\\/\"", "\"\\u00e5\"", "1e999", "\"\\ud800\""]) end,
            fun() -> json:encode(utf8(text() ++ text())) end]);
json_text(Depth) ->
    Inner = fun() -> [pick(["", "", " \n"]), json_text(rand:uniform(Depth) - 1), pick(["", "", "\t"])] end,
    Member = fun() -> [pick(["\"a\"", " \"b\" ", "\"\\u0061\"", "\"\""]), $:, Inner()] end,
    one_of([fun() -> [$[, lists:join($,, many(6, Inner)), $]] end, fun() -> [${, lists:join($,, many(4, Member)), $}] end]).

format() ->
    {Controls, Arguments} = lists:unzip(many(5, fun control/0)),
    [either(lists:append(Controls)), lists:append(Arguments)].

control() ->
    {Field, Given} = rarely(2, {"", []}, fun() ->
        pick([{"12", []}, {"-23", []}, {"2", []}, {"*", [-15]}, {".3", []}, {"14.2.0", []}, {"19..*", [$_]}, {".16", []}])
    end),
    {Letters, Generate} = pick([{"s", fun string/0}, {"ts", fun string/0}, {"s", fun atom/0}, {"b", fun integer/0},
                                {"B", fun integer/0}, {"f", fun real/0}, {"c", fun() -> pick([$a, $\t, 300]) end},
                                {"w", fun() -> term(0) end}, {"p", fun() -> term(2) end}]),
    {pick(["", "\t", "text ", "~n", "~~"]) ++ "~" ++ Field ++ Letters, Given ++ [Generate()]}.
