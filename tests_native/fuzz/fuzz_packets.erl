%% erlang:decode_packet/3. The first three bytes choose the type and the options.
-module(fuzz_packets).
-export([seeds/0, run/1]).

-define(TYPES, [raw, 1, 2, 4, asn1, cdr, sunrm, fcgi, tpkt, line, http, httph, http_bin, httph_bin, ssl_tls]).

run(<<Type, Size, Length, Bytes/binary>>) ->
    Options = [{packet_size, Size} || Size > 0] ++ [{line_length, Length} || Length > 0],
    Decode = fun(Packet) -> erlang:decode_packet(lists:nth(Type rem length(?TYPES) + 1, ?TYPES), Packet, Options) end,
    %% A copy has no bytes to spare at its end, and a slice does not start at a byte.
    Outcome = Decode(binary:copy(Bytes)),
    <<_:3, Slice/binary>> = <<0:3, Bytes/binary>>,
    Outcome = Decode(Slice);
run(_) ->
    short.

seeds() ->
    Samples = (fuzz:test_module(decode_packet_tests)):samples(),
    [<<Index, 0, 0, Bytes/binary, Tail/binary>>
     || {Index, Type} <- lists:enumerate(0, ?TYPES), {Sampled, Bytes, _} <- Samples, Sampled =:= Type,
        Tail <- [<<"!">>, binary:copy(<<"!">>, 70)]].
