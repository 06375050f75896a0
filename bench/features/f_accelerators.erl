-module(f_accelerators).
-export([lines/0]).

-type run() :: fun(() -> term()).

-spec lines() -> [{string(), fun(() -> run())}].
lines() ->
    [{lists:concat([Label, ", ", Size]), fun() -> features:repeat(Work div (Size + 4), Operation, Make(Size)) end}
     || {Label, Work, Operation, Make} <- operations(), Size <- [4, 10, 1000]]
    ++ [{Label, fun() -> features:repeat(Times, Operation, Input) end} || {Label, Times, Operation, Input} <- of_one_size()].

-spec of_one_size() -> [{string(), pos_integer(), fun((term()) -> term()), term()}].
of_one_size() ->
    Path = "/usr/local/lib/erlang/lib/stdlib/src/lists.erl",
    Uri = ~"https://user@example.com:8080/a/b/c.html?x=1&y=two%20words#top",
    [{"join file names", 50000, fun(Name) -> filename:join(Name, "x.erl") end, Path},
     {"split a file name", 50000, fun filename:split/1, Path},
     {"dirname", 50000, fun filename:dirname/1, Path},
     {"parse a URI", 20000, fun uri_string:parse/1, Uri},
     {"recompose a URI", 20000, fun uri_string:recompose/1, uri_string:parse(Uri)},
     {"quote a URI", 10000, fun uri_string:quote/1, Uri},
     {"dissect a query", 10000, fun uri_string:dissect_query/1, ~"name=John+Smith&city=New%20York&page=12"},
     {"compose a query", 20000, fun uri_string:compose_query/1, [{~"name", ~"John Smith"}, {~"page", ~"12"}]},
     {"write a timestamp", 50000, fun(Time) -> calendar:system_time_to_rfc3339(Time, [{unit, millisecond}, {offset, "Z"}]) end, 1700000000123},
     {"read a timestamp", 50000, fun calendar:rfc3339_to_system_time/1, "2024-05-06T07:08:09.123Z"},
     {"compare without case", 20000, fun(Text) -> string:equal(Text, ~"content-type", true) end, ~"Content-Type"},
     {"fread", 50000, fun(Line) -> io_lib:fread("~d ~f ~s", Line) end, "12 3.5 word\n"}].

-spec operations() -> [{string(), pos_integer(), fun((term()) -> term()), fun((pos_integer()) -> term())}].
operations() ->
    [{"sort integers", 3000000, fun lists:sort/1, fun integers/1},
     {"sort pairs", 500000, fun lists:sort/1, fun pairs/1},
     {"sort what is sorted", 5000000, fun lists:sort/1, fun(Size) -> lists:seq(1, Size) end},
     {"usort strings", 300000, fun lists:usort/1, fun words/1},
     {"keysort", 2000000, fun(List) -> lists:keysort(1, List) end, fun pairs/1},
     {"flatten", 1000000, fun lists:flatten/1, fun words/1},
     {"keystore", 5000000, fun(List) -> lists:keystore(key, 1, List, {key, 1}) end, fun pairs/1},
     {"JSON decode", 50000, fun json:decode/1, fun(Size) -> iolist_to_binary(json:encode(records(Size))) end},
     {"JSON encode", 50000, fun json:encode/1, fun records/1},
     {"JSON format", 20000, fun json:format/1, fun records/1},
     {"base64 encode", 2000000, fun base64:encode/1, fun text/1},
     {"base64 decode", 2000000, fun base64:decode/1, fun(Size) -> base64:encode(text(Size)) end},
     {"encode_hex", 2000000, fun binary:encode_hex/1, fun text/1},
     {"decode_hex", 1000000, fun binary:decode_hex/1, fun(Size) -> binary:encode_hex(text(Size)) end},
     {"join binaries", 1000000, fun(List) -> binary:join(List, <<", ">>) end, fun(Size) -> binary:split(text(Size), <<" ">>, [global]) end},
     {"replace in a binary", 300000, fun(Text) -> binary:replace(Text, <<" ">>, <<"--">>, [global]) end, fun text/1},
     {"uppercase a binary", 500000, fun string:uppercase/1, fun text/1},
     {"uppercase a list", 1000000, fun string:uppercase/1, fun characters/1},
     {"trim", 200000, fun string:trim/1, fun characters/1},
     {"lexemes", 200000, fun(Text) -> string:lexemes(Text, " ,") end, fun text/1},
     {"tokens", 1000000, fun(Text) -> string:tokens(Text, " ,") end, fun characters/1},
     {"split a string", 500000, fun(Text) -> string:split(Text, " ", all) end, fun text/1},
     {"find", 300000, fun(Text) -> string:find(Text, "9z") end, fun text/1},
     {"to_integer", 100000, fun(List) -> lists:map(fun string:to_integer/1, List) end, fun words/1},
     {"format", 30000, fun(List) -> [io_lib:format("~s: ~5b ~.2f ~p~n", ["row", N, N / 7, {ok, N}]) || N <- List] end, fun integers/1},
     {"format a binary", 30000, fun(List) -> [io_lib:bformat("~s: ~5b ~p~n", ["row", N, {ok, N}]) || N <- List] end, fun integers/1},
     {"format to a depth", 30000, fun(List) -> [io_lib:format("~P", [{error, [N, "row"]}, 20]) || N <- List] end, fun integers/1},
     {"format with a limit", 10000, fun(List) -> [io_lib:format("~p", [{error, [N, "row"]}], [{chars_limit, 4096}]) || N <- List] end, fun integers/1},
     {"write", 300000, fun io_lib:write/1, fun pairs/1},
     {"subtract sets", 500000, fun({Set, Other}) -> sets:subtract(Set, Other) end, fun sets/1},
     {"intersect maps", 500000, fun({Map, Other}) -> maps:intersect(Map, Other) end, fun sets/1},
     {"pretty-print", 10000, fun(Pairs) -> io_lib:format("~p", [Pairs]) end, fun(Size) -> lists:zip(words(Size), pairs(Size)) end},
     {"scan", 20000, fun erl_scan:string/1, fun(Size) -> lists:append(lists:duplicate(Size, "f(X) -> {ok, X + 1}; ")) end},
     {"length of mixed scripts", 20000, fun string:length/1, fun scripts/1},
     {"uppercase mixed scripts", 20000, fun string:uppercase/1, fun scripts/1},
     {"lexemes of mixed scripts", 20000, fun(Text) -> string:lexemes(Text, " ") end, fun scripts/1},
     {"NFC", 20000, fun unicode:characters_to_nfc_binary/1, fun scripts/1},
     {"to UTF-16", 20000, fun(Text) -> unicode:characters_to_binary(Text, utf8, utf16) end, fun scripts/1}].

-spec sets(pos_integer()) -> {sets:set(), sets:set()}.
sets(Size) -> {sets:from_list(integers(Size)), sets:from_list([N + N rem 2 || N <- integers(Size)])}.

-spec scripts(pos_integer()) -> binary().
scripts(Size) -> binary:copy(~"Crème Ελλάς да 日本 ", Size div 2).

-spec integers(pos_integer()) -> [non_neg_integer()].
integers(Size) -> [erlang:phash2(N, 100000) || N <- lists:seq(1, Size)].

-spec pairs(pos_integer()) -> [{non_neg_integer(), pos_integer()}].
pairs(Size) -> lists:zip(integers(Size), lists:seq(1, Size)).

-spec words(pos_integer()) -> [string()].
words(Size) -> [integer_to_list(N) ++ "th" || N <- integers(Size)].

-spec text(pos_integer()) -> binary().
text(Size) -> iolist_to_binary(lists:join(" ", words(Size))).

-spec characters(pos_integer()) -> string().
characters(Size) -> binary_to_list(text(Size)).

-spec records(pos_integer()) -> [map()].
records(Size) ->
    [#{~"id" => N, ~"name" => text(2), ~"score" => N / 8, ~"tags" => [true, null]} || N <- integers(Size)].
