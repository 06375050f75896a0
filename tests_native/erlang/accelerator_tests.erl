%% Calls each function that has an accelerator on generated input, good and bad, and prints a checksum of the
%% outcomes, which must be OTP's. With a number as its argument it prints that many cases of each instead, and
%% with `characters` what becomes of every code point.
-module(accelerator_tests).
-export([main/1]).

main([]) ->
    [io:format("~s:~s ~b~n", [M, F, erlang:crc32(term_to_binary(cases(M, F, Generate, 150), [deterministic]))])
     || {M, F, Generate} <- functions()],
    Large = maps:from_list([{N, -N} || N <- lists:seq(1, 500)]),
    true = json:encode(Large) =:= json:encode(Large, fun json:encode_value/2),
    true = io_lib:write(Large) =:= io_lib:write(Large, 1000),
    true = io_lib:print(Large) =:= io_lib:print(Large, 1, 80, -1),
    Unique = [self(), make_ref(), fun main/1, fun lists:sort/1, hd(erlang:ports() ++ [none])],
    true = io_lib:print(Unique ++ Unique) =:= io_lib:print(Unique ++ Unique, 1, 80, -1),
    %% The local zone. An option that is no pair leaves the call to OTP's body.
    [true = calendar:system_time_to_rfc3339(Time) =:= calendar:system_time_to_rfc3339(Time, [body])
     || Time <- lists:seq(0, 4000000000, 99999989)],
    Deep = lists:foldl(fun(_, Inner) -> [Inner] end, [], lists:seq(1, 50000)),
    Deep = json:decode(iolist_to_binary(json:encode(Deep))),
    Deep = json:decode(iolist_to_binary(io_lib:format("~s", [io_lib:write(Deep)]))),
    [] = lists:flatten(Deep),
    io:format("large and deep: ok~n");
main(["characters"]) ->
    [io:format("~w~n", [treat(Code)]) || Code <- lists:seq(0, 16#D7FF) ++ lists:seq(16#E000, 16#1FFFF)];
main([Count]) ->
    [io:format("~kw~n", [{M, F, Case}])
     || {M, F, Generate} <- functions(), Case <- cases(M, F, Generate, list_to_integer(Count))].

treat(Code) ->
    [string:F(utf8([Code])) || F <- [lowercase, uppercase, casefold]]
    ++ [string:length([$a, Code, Code, $a, 16#AC00, Code, 16#AC00]), unicode:characters_to_nfc_list([$e, Code, Code, $e])].

cases(Module, Function, Generate, Count) ->
    rand:seed(exsss, 8),
    [outcome(Module, Function, Arguments)
     || _ <- lists:seq(1, Count), Arguments <- [spoil(Generate())], not uses_local_zone(Function, Arguments)].

uses_local_zone(system_time_to_rfc3339, [_, [{offset, _} | _]]) -> false;
uses_local_zone(Function, _) -> Function =:= system_time_to_rfc3339.

outcome(Module, Function, Arguments) ->
    try {Arguments, apply(Module, Function, Arguments)}
    catch
        _:Reason:Trace -> {Arguments, Reason, [{M, F} || {M, F, _, _} <- Trace, M =:= Module]}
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
    ++ [{string, F, fun() -> [string()] end} || F <- [lowercase, uppercase, casefold, trim, chomp, length, reverse]]
    ++ [{string, F, fun() -> [either(many(3, fun letter/0))] end} || F <- [lowercase, uppercase, casefold, length]]
    ++ [{sets, F, fun() -> [set(), set()] end} || F <- [intersection, subtract, is_subset, is_disjoint]]
    ++ [{filename, F, fun() -> [either(path())] end} || F <- [basename, dirname, extension, rootname, split]]
    ++ [{uri_string, F, fun() -> [either(query())] end} || F <- [quote, unquote, percent_decode, dissect_query]]
    ++ [{unicode, F, fun() -> [string()] end}
        || F <- [characters_to_nfc_binary, characters_to_nfc_list, characters_to_nfd_binary, characters_to_nfd_list,
                 characters_to_nfkc_binary, characters_to_nfkc_list, characters_to_nfkd_binary, characters_to_nfkd_list]]
    ++ [{string, F, fun() -> [string(), separators()] end} || F <- [lexemes, tokens]]
    ++ [{string, F, fun() -> [pick([string(), mutate(utf8(text()))]), pattern(), pick([leading, all, trailing])] end} || F <- [split, find]]
    ++ [{lists, flatten, fun() -> [many(fun() -> term(3) end)] end},
        {string, trim, fun() -> [string(), pick([both, leading, trailing]), separators()] end},
        {string, to_integer, fun() -> [either(pick(["", "-", "+"]) ++ digits() ++ text())] end},
        {string, slice, fun() -> [string(), rand:uniform(9) - 1] end},
        {string, slice, fun() -> [string(), rand:uniform(9) - 1, rand:uniform(9) - 1] end},
        {string, equal, fun() -> Text = text(), [either(Text), either(pick([Text, text(), string:uppercase(Text)])), pick([true, true, false])] end},
        {unicode, characters_to_binary, fun() -> [string(), pick([unicode, utf8, latin1]), pick([latin1, utf8, utf16, {utf16, little}, {utf16, big}, {utf32, big}])] end},
        {unicode, characters_to_list, fun() -> [mutate(utf8(many(40, fun letter/0)))] end},
        {binary, matches, fun() -> [utf8(lists:append(many(fun text/0))), utf8(pattern())] end},
        {maps, without, fun() -> [many(fun number/0), table(fun atom/0)] end},
        {maps, intersect, fun() -> [table(fun atom/0), table(fun atom/0)] end},
        {filename, join, fun() -> pick([[path(), path()], [utf8(path()), either(path())]]) end},
        {uri_string, parse, fun() -> [either(uri())] end},
        {uri_string, compose_query, fun() -> [many(4, fun() -> {either(query()), pick([true, utf8(text()), string()])} end)] end},
        {calendar, system_time_to_rfc3339, fun() -> [rand:uniform(1 bsl pick([10, 32, 42, 52, 62, 64])) - 100, time_options()] end},
        {calendar, rfc3339_to_system_time, fun() -> [either(timestamp()), time_options()] end},
        {erl_scan, string, fun() -> [source(), pick([1, {3, 7}]), rarely(9, [], fun() -> [return] end)] end},
        {erl_scan, tokens, fun() -> [[], source() ++ ". " ++ source(), pick([1, {3, 7}])] end},
        {json, decode, fun() -> [mutate(iolist_to_binary([json_text(2), pick(["", " ", " 1"])])), acc, pick([#{}, #{null => nil}])] end},
        {io_lib, collect_line, fun() -> [pick([start, start, [<<"a">>]]), utf8(text()), latin1, []] end},
        {io_lib, fread, fun scanned/0},
        {io_lib, write, fun() -> [term(3), pick([-1, -1, 3, depth()]), pick([latin1, unicode]), pick([undefined, ordered]), pick([-1, -1, 20])] end},
        {io_lib_pretty, print, fun() -> [wide_term(3), many(4, fun print_option/0)] end},
        {io_lib_pretty, print, fun() -> [wide_term(2), [{depth, pick([-1, depth()])}, {chars_limit, pick([-1, depth() * depth()])}]] end},
        {io_lib, format, fun() -> [pick(["~P", "~W", "~tkP", "~0kW"]), [term(2), depth()]] end},
        {io_lib, format, fun() -> format() ++ [pick([[], [{chars_limit, -1}], [{chars_limit, 40}]])] end},
        {io_lib, format, fun() -> [pick(["~P", "~tP"]), [awkward_term(3), pick([-1, 11, depth()])], [{chars_limit, 5000}]] end},
        {io_lib, bformat, fun() -> [pick(["~24w~p", "~w~p"]), [awkward_term(1), many(20, fun integer/0)]] end},
        {io_lib, bformat, fun format/0},
        {io_lib, bformat, fun() -> [pick(["~p", "at ~w ~p~n", "~0p"]), [wide_term(2) | many(2, fun() -> term(1) end)]] end},
        {json, format, fun() -> [pick([json(4), #{key => [many(60, fun integer/0) ++ many(fun() -> json(2) end)]}])] end},
        {uri_string, recompose, fun() -> [uri_parts()] end},
        {io_lib, print, fun() -> [wide_term(4)] end},
        {io_lib, format, fun() -> [pick(["~p~p", "~tp ~tp", "a\tb ~20p~n~p", "~s\t~40tp"]), [pick([text(), "ab"]), wide_term(4)]] end},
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
text() -> many(14, fun() -> rarely(pick([8, 200]), pick("aabAZz@[ ,,\n\r\t-\"\\"), fun() -> pick([0, 11, 27, 127, 133, 229, 769, 128512]) end) end).
letter() -> pick([0, 128, 256, 880, 1000, 1150, 16#2000, 16#3000, 16#1F3A0, 16#FF80]) + rand:uniform(128) - 1.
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

print_option() ->
    pick([{column, rand:uniform(90) - 1}, {line_length, pick([0, 10, 33, 120])}, {encoding, pick([latin1, unicode])},
          pick([{depth, -1}, {depth, 9}, {chars_limit, 50}, {strings, false}, {line_max_chars, 20}, {maps_order, pick([ordered, reversed])}])]).

depth() -> rand:uniform(pick([6, 20, 60])) - 1.

%% OTP cuts or miscounts these sooner than their size suggests.
awkward_term(0) ->
    pick([1, [1], [1, 2], "a", <<>>, <<"abcdefgh", 0>>, <<"abcdefghijklmnop", 0>>]);
awkward_term(Depth) ->
    Items = many(7, fun() -> awkward_term(rand:uniform(Depth) - 1) end),
    pick([Items, list_to_tuple(Items), maps:from_list(lists:enumerate(Items))]).

wide_term(0) ->
    rarely(4, term(0), fun() -> one_of([fun bytes/0, fun() -> either(lists:append(many(fun() -> "some text " end))) end]) end);
wide_term(Depth) ->
    Inner = fun() -> wide_term(pick([0, Depth - 1, Depth - 1])) end,
    one_of([fun() -> many(4, Inner) end, fun() -> list_to_tuple(many(4, Inner)) end, fun() -> map(Inner) end,
            fun() -> list_to_tuple([pick([a, ok, tag, a_tag_of_some_length]) | many(4, Inner)]) end,
            fun() -> many(30, fun integer/0) end, fun() -> maps:from_list(lists:enumerate(many(20, fun number/0))) end]).

table(Value) -> maps:from_list(many(pick([9, 9, 90]), fun() -> {pick([number(), rand:uniform(70), {number()}]), Value()} end)).
set() -> rarely(9, table(fun() -> [] end), fun() -> table(fun() -> pick([[], [], odd]) end) end).

pieces(Limit, Usual, Odd) -> lists:append(many(Limit, fun() -> rarely(12, pick(Usual), fun() -> pick(Odd) end) end)).
path() -> pieces(6, ["usr", "/lib", "/a.b", "x.erl", "/å"], ["/", ".", "/.", "..", "./", ":", "\\"]).
query() -> pieces(9, ["a", "=", "&", "b1", "+", "%20", "%c3%A5", "~*-"], ["%", "%4", "%ff", "%zz", "&#229;", "%26%23", "å", " ", "#"]).

uri() ->
    Part = fun(Choices) -> rarely(12, pick(Choices), fun() -> pick(Choices) ++ [pick(":/?#@[]%. 1+å")] end) end,
    lists:flatmap(Part, [["http://", "a+1://", "http://", "", "//", "1a://", "urn:"], ["", "", "me@", "me:pw@"],
                         ["example.com", "10.0.0.1", "1.2", "999.1.1.1", "1a", "[::1]", ""], ["", "", ":80", ":007"],
                         ["", "/", "/a/b.c", "/a:b@c//"], ["", "?a=1&b=/?", "?"], ["", "", "#top", "#a?/"]]).

uri_parts() ->
    Parts = case uri_string:parse(either(uri())) of #{} = Parsed -> Parsed; _ -> #{} end,
    Key = pick([scheme, userinfo, host, port, path, query, fragment, other]),
    rarely(2, Parts, fun() -> Parts#{Key => pick([either(query()), either(path()), 8, undefined])} end).

time_options() ->
    [{offset, pick(["Z", "z", "+02:30", "-11:00", "+02", 0])}
     | many(4, fun() -> pick([{unit, pick([second, millisecond, microsecond, nanosecond])}, {time_designator, $\s}, {return, binary}]) end)].

timestamp() ->
    Fields = [1960 + rand:uniform(260), rand:uniform(12), rand:uniform(31), pick("TTt "), rand:uniform(25) - 1, rand:uniform(60) - 1, rand:uniform(61) - 1],
    Text = io_lib:format("~b-~2..0b-~2..0b~c~2..0b:~2..0b:~2..0b", Fields) ++ pick(["", [$. | digits()]]) ++ pick(["Z", "z", "+02:30", "-11:00", "+02"]),
    binary_to_list(mutate(list_to_binary(Text))).

source() ->
    pieces(12, ["foo", "Bar", "_", " ", " ", "\n", "\t", "end", "maybe", "n@h", "12", "1_0", "16#fF", "2.5", "1.0e-3", "$a", "$\\n", "$ ", "\"s\\t\nå\"",
                "'a \\'b'", "~\"b\"", "% c\n", ".", ". ", "(", ",", "-", ">", "<", "=", ":", "/", "|", "+", "#", "?", "&", ";"],
           ["\"", "'", "$", "\\", "~", "@", "e", "_", "0", "å", [160], [1000], "\"\\x41\\101\\^a\"", "\"\"\"", "%", "2#", "99#", "1.0e999", [127], "123456789012345678901"]).

scanned() ->
    [pieces(5, ["~d", " ~d", "~f", "~s", " ", ",", "~a"], ["~*d", "~3d", "~ts", "~c", "~", "x", "\n"]),
     pieces(9, ["12", " ", " ", "-7", "2.5", ",", "\n"], ["+", "e3", ".", "word", "å", [1000], "\t", "\r", "\v", "123456789012345678901"])].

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
