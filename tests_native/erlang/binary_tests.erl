%% Conversions, parts, searches and checksums. The long inputs take several portions.
-module(binary_tests).
-export([main/1]).

main(_) ->
    rand:seed(exsss, 2),
    conversions(),
    long_conversions(),
    parts(),
    [search(letters(rand:uniform(Most)), needles()) || Most <- [12, 1500], _ <- lists:seq(1, 40)],
    long_searches(),
    checksums(),
    bad_arguments(),
    io:format("binaries: ok~n").

unaligned(Binary) ->
    <<_:3, Shifted/binary>> = list_to_bitstring([<<0:3>>, Binary]),
    Shifted.

conversions() ->
    Deep = [[], 1, [<<2, 3>>, [[4] | <<5>>]], <<>> | unaligned(<<6>>)],
    6 = iolist_size(Deep),
    <<1, 2, 3, 4, 5, 6>> = Flat = iolist_to_binary(Deep),
    [Flat] = erlang:iolist_to_iovec(Deep),
    [] = erlang:iolist_to_iovec([<<>>, []]),
    [2, 3] = binary_to_list(Flat, 2, 3),
    <<1:1, 255, 2:2>> = Bits = list_to_bitstring([<<1:1>>, [255] | <<2:2>>]),
    [255, <<6:3>>] = bitstring_to_list(Bits).

long_conversions() ->
    Bytes = [N band 255 || N <- lists:seq(1, 200000)],
    Long = list_to_binary(Bytes),
    Bytes = binary_to_list(unaligned(Long)),
    Nested = lists:foldl(fun(Byte, Front) -> [Front, Byte] end, [], Bytes),
    Mixed = [Nested, Long, 1 | unaligned(Long)],
    Expected = <<Long/binary, Long/binary, 1, Long/binary>>,
    600001 = iolist_size(Mixed),
    Expected = iolist_to_binary(Mixed),
    Expected = iolist_to_binary(erlang:iolist_to_iovec(Mixed)),
    true = erlang:md5(Expected) =:= erlang:md5(Mixed),
    badarg = failure(erlang, iolist_to_binary, [[Mixed, 256]]),
    true = binary:copy(<<"abc">>, 100000) =:= list_to_binary(lists:duplicate(100000, "abc")),
    true = binary:copy(Long, 2) =:= <<Long/binary, Long/binary>>.

parts() ->
    Text = unaligned(binary:copy(<<"0123456789">>, 10)),
    {$0, $3, $9} = {binary:first(Text), binary:at(Text, 13), binary:last(Text)},
    <<"789">> = binary:part(Text, 100, -3),
    {<<1>>, <<2:3>>} = apply(erlang, split_binary, [<<1, 2:3>>, 1]),
    100 = binary:referenced_byte_size(binary:part(binary:copy(Text), 1, 70)),
    [Number = binary:decode_unsigned(binary:encode_unsigned(Number, Order), Order)
     || Number <- [0, 255, 256, 1 bsl 59, 1 bsl 64, 12345 bsl 300], Order <- [big, little]],
    {<<0>>, <<0, 1>>} = {binary:encode_unsigned(0), binary:encode_unsigned(256, little)},
    77 = binary:longest_common_prefix([Text, <<Text:77/binary, "x">>, Text]),
    100 = binary:longest_common_suffix([Text, <<"x", Text/binary>>]).

letters(Count) -> << <<($a + rand:uniform(3) - 1)>> || _ <- lists:seq(1, Count) >>.

needles() -> [letters(rand:uniform(5)) || _ <- lists:seq(1, rand:uniform(5))].

search(Text, Needles) ->
    Start = rand:uniform(byte_size(Text)) div 4,
    Scope = {Start, byte_size(Text) - 2 * Start},
    Expected = naive_matches(binary:part(Text, Scope), Needles, Start),
    [begin
         Expected = binary:matches(Text, Pattern, [{scope, Scope}]),
         true = hd(Expected ++ [nomatch]) =:= binary:match(Text, Pattern, [{scope, Scope}]),
         Pieces = between(Text, 0, Expected),
         Pieces = binary:split(Text, Pattern, [global, {scope, Scope}]),
         true = [Piece || Piece <- Pieces, Piece =/= <<>>] =:=
             binary:split(Text, Pattern, [global, trim_all, {scope, Scope}])
     end || Pattern <- [Needles, binary:compile_pattern(Needles)]].

naive_matches(<<>>, _, _) ->
    [];
naive_matches(Text, Needles, Position) ->
    Size = lists:max([0 | [byte_size(Needle) || Needle <- Needles, string:prefix(Text, Needle) =/= nomatch]]),
    {_, Rest} = split_binary(Text, max(Size, 1)),
    [{Position, Size} || Size > 0] ++ naive_matches(Rest, Needles, Position + max(Size, 1)).

between(Text, From, []) -> [binary:part(Text, From, byte_size(Text) - From)];
between(Text, From, [{Start, Size} | Rest]) ->
    [binary:part(Text, From, Start - From) | between(Text, Start + Size, Rest)].

long_searches() ->
    Lines = binary:copy(<<"ab,\r\n">>, 60000),
    true = [{N * 5 + 3, 2} || N <- lists:seq(0, 59999)] =:= binary:matches(Lines, [<<"\r">>, <<"\r\n">>]),
    true = lists:duplicate(60000, <<"ab,">>) =:= binary:split(Lines, <<"\r\n">>, [global, trim]),
    Sparse = <<0:3000000/unit:8, "needle">>,
    {3000000, 6} = binary:match(Sparse, <<"needle">>),
    {3000000, 6} = binary:match(Sparse, [<<"need">>, <<"needle">>, <<"ee">>]),
    [<<>>, <<"a">>] = binary:split(<<",a,,">>, <<",">>, [global, trim]).

checksums() ->
    <<16#900150983CD24FB0D6963F7D28E17F72:128>> = Digest = erlang:md5(["a", <<"b">> | unaligned(<<"c">>)]),
    Digest = erlang:md5_final(lists:foldl(fun(Data, State) -> erlang:md5_update(State, Data) end,
                                          erlang:md5_init(), ["a", <<"bc">>])),
    Data = binary:copy(<<"123456789">>, 9000),
    [begin
         Check = erlang:Sum("123456789"),
         Whole = erlang:Sum(["123456789", Data]),
         Whole = erlang:Sum(Check, Data),
         Whole = erlang:Combine(Check, erlang:Sum(Data), byte_size(Data))
     end || {Sum, Combine, Check} <- [{crc32, crc32_combine, 16#CBF43926}, {adler32, adler32_combine, 16#091E01DE}]].

bad_arguments() ->
    [{Name, Arguments, badarg} = {Name, Arguments, failure(Module, Name, Arguments)}
     || {Module, Name, Arguments} <-
            [{erlang, list_to_binary, [<<1>>]}, {erlang, iolist_size, [[1 | 2]]}, {erlang, iolist_size, [[[1] | 2]]},
             {erlang, iolist_to_binary, [[<<1:1>>, <<1:7>>]]}, {erlang, iolist_to_binary, [[-1]]},
             {erlang, iolist_to_iovec, [[1 bsl 64]]}, {erlang, binary_to_list, [<<1>>, 1, 0]},
             {erlang, binary_part, [<<1>>, 0, -1]}, {erlang, split_binary, [<<1>>, 2]},
             {erlang, md5_update, [<<>>, ""]}, {erlang, crc32, [1 bsl 32, ""]}, {binary, last, [<<>>]},
             {binary, copy, [<<1>>, -1]}, {binary, encode_unsigned, [-1]}, {binary, match, [<<1>>, []]},
             {binary, match, [<<1>>, [<<>>]]}, {binary, match, [<<1>>, {bm, make_ref()}]},
             {binary, match, [<<1>>, <<1>>, [global]]}, {binary, split, [<<1>>, <<1>>, [{scope, {0, 2}}]]},
             {binary, longest_common_prefix, [[<<>>, a]]}]].

failure(Module, Name, Arguments) ->
    try apply(Module, Name, Arguments) catch error:Reason -> Reason end.
