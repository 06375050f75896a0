%% erlang:decode_packet/3. The hash is over what it makes of damaged copies of good packets.
-module(decode_packet_tests).
-export([main/1]).

main(_) ->
    [{Type, {ok, Packet, <<"!">>}} = {Type, erlang:decode_packet(Type, <<Bytes/binary, "!">>, [])}
     || {Type, Bytes, Packet} <- samples()],
    {more, 7} = erlang:decode_packet(2, <<5:16, "a">>, []),
    {error, invalid} = erlang:decode_packet(2, <<5:16>>, [{packet_size, 4}]),
    {ok, <<"a;">>, <<"b">>} = erlang:decode_packet(line, <<"a;b">>, [{line_delimiter, $;}]),
    [badarg = try erlang:decode_packet(Type, <<>>, Options) catch error:Reason -> Reason end
     || {Type, Options} <- [{3, []}, {1, [{line_delimiter, 0}]}, {1, [{packet_size, -1}]}]],
    rand:seed(exsss, 6),
    Outcomes = [erlang:decode_packet(Type, damage(damage(<<Bytes/binary, "!">>)), options())
                || {Type, Bytes, _} <- samples(), _ <- lists:seq(1, 400)],
    io:format("decode_packet: ~b~n", [erlang:phash2(Outcomes)]).

samples() ->
    Whole = [{asn1, <<16#1F, 16#81, 1, 16#82, 2:16, "ab">>}, {cdr, <<"GIOP", 1, 0, 1, 0, 2:32/little, "ab">>},
             {sunrm, <<1:1, 2:31, "ab">>}, {tpkt, <<3, 0, 6:16, "ab">>}, {line, <<"a line\n">>}],
    [{Type, Bytes, Bytes} || {Type, Bytes} <- Whole] ++
        [{1, <<2, "ab">>, <<"ab">>},
         {4, <<2:32, "ab">>, <<"ab">>},
         {fcgi, <<1, 6, 1:16, 2:16, 1, 0, "ab", 0>>, <<1, 6, 1:16, 2:16, 1, 0, "ab">>},
         {ssl_tls, <<23, 3, 3, 2:16, "ab">>, {ssl_tls, [], 23, {3, 3}, <<"ab">>}},
         {ssl_tls, <<1:1, 5:15, 1, 3, 1, "ab">>, {ssl_tls, [], 22, {3, 1}, <<1, 4:24, 3, 1, "ab">>}},
         {http, <<"GET /a HTTP/1.1\r\n">>, {http_request, 'GET', {abs_path, "/a"}, {1, 1}}},
         {http_bin, <<"PATCH http://[::1]:80/a HTTP/1.0\n">>,
          {http_request, <<"PATCH">>, {absoluteURI, http, <<"[::1]">>, 80, <<"/a">>}, {1, 0}}},
         {http, <<"HTTP/1.1 404 Not Found\r\n">>, {http_response, {1, 1}, 404, "Not Found"}},
         {httph, <<"content-length: 5\r\n">>, {http_header, 38, 'Content-Length', "content-length", "5"}},
         {httph_bin, <<"x-aB: c\r\n d\r\n">>, {http_header, 0, <<"X-Ab">>, <<"x-aB">>, <<"c\r\n d">>}},
         {httph, <<"\r\n">>, http_eoh}].

damage(Bytes) ->
    {Front, Back} = split_binary(Bytes, rand:uniform(byte_size(Bytes) + 1) - 1),
    Byte = pick([0, 1, 3, 128, 131, 255 | " \t\r\n:/-[]0a"]),
    case {rand:uniform(7), Back} of
        {1, _} -> Front;
        {2, _} -> <<Front/binary, Byte, Back/binary>>;
        {3, <<_, Rest/binary>>} -> <<Front/binary, Rest/binary>>;
        {N, <<_, Rest/binary>>} when N < 6 -> <<Front/binary, Byte, Rest/binary>>;
        _ -> Bytes
    end.

options() -> [{Limit, rand:uniform(20) - 1} || Limit <- [packet_size, line_length], rand:uniform(4) =:= 1].

pick(Choices) -> lists:nth(rand:uniform(length(Choices)), Choices).
