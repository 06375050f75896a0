%% The NIFs that split and join BER and that pack PER.
-module(asn1_tests).
-export([main/1]).

main(_) ->
    rand:seed(exsss, 8),
    Values = [value(4) || _ <- lists:seq(1, 100)],
    Encodings = [round_trip(Value) || Value <- Values],
    show(encodings, Encodings),
    show(damaged, [decode(damaged(Encoding)) || Encoding <- Encodings, _ <- lists:seq(1, 10)]),
    show(wide, round_trip({16, [{N rem 40, <<N:32>>} || N <- lists:seq(1, 30000)]})),
    show(deep, round_trip(nested(511))),
    {unknown, _} = decode(asn1rt_nif:encode_ber_tlv(nested(512))),
    [io:format("~w~n", [decode(Bytes)])
     || Bytes <- [<<>>, <<31, 129, 129, 1, 0>>, <<1, 128, 0, 0>>, <<48, 128, 48, 128, 1, 1, 5, 0, 0, 0, 0, 7>>,
                  <<48, 4, 48, 128, 1, 0, 0, 0>>, <<1, 137, 0:64, 1, 1>>, <<1, 137, 1:8, 0:64, 1>>]],
    [{error, _} = asn1rt_nif:encode_ber_tlv(Bad) || Bad <- [bad, {-1, <<>>}, {1, "text"}, {1, [{1, <<>>} | bad]}]],
    [io:format("~w~n", [asn1rt_nif:encode_per_complete(Fields)])
     || Fields <- [[], [2], [1, 0, 1], [1, 10, 3, 5], [1, 20, 2, 7, 8, 1], [21, 0, 1, 9], [1, 30, 3, 2, 7, 248, 1],
                   [40, 5, 3, 1, 0, 1, 1], [43, 0, 2, 0, 3, 1, 0, 1, 1], [1, 45, 12, 1, 255, 1], [47, 0, 5, 0, 1, 168], [3]]].

value(Depth) ->
    Tag = (rand:uniform(4) - 1) bsl 16 + rand:uniform(1 bsl rand:uniform(13)),
    case rand:uniform(3) of
        Kind when Kind =:= 1; Depth =:= 0 -> {Tag, rand:bytes(rand:uniform(1 bsl rand:uniform(9)) - 1)};
        _ -> {Tag, [value(Depth - 1) || _ <- lists:seq(2, rand:uniform(4))]}
    end.

nested(Depth) -> lists:foldl(fun(Tag, Inner) -> {Tag, [Inner]} end, {4, <<>>}, lists:seq(1, Depth)).

round_trip(Value) ->
    Encoding = asn1rt_nif:encode_ber_tlv(Value),
    {Value, <<"rest">>} = asn1rt_nif:decode_ber_tlv([Encoding, "rest"]),
    Encoding.

damaged(Encoding) ->
    Position = rand:uniform(min(byte_size(Encoding), 12)) - 1,
    <<Front:Position/binary, _, Back/binary>> = Encoding,
    <<Front/binary, (rand:uniform(256)), Back/binary>>.

decode(Bytes) ->
    try asn1rt_nif:decode_ber_tlv(Bytes) catch exit:{error, {asn1, Reason}} -> Reason end.

show(Label, Term) -> io:format("~w: ~w~n", [Label, erlang:phash2(Term)]).
