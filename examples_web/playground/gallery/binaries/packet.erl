%% A pattern reads like the diagram of the packet, down to single bits.
-module(packet).
-export([main/1, parse/1]).

-include("packet.hrl").

-spec main([string()]) -> ok.
main(_Args) ->
    Packet = binary:decode_hex(<<"450000261c46400040110000c0000201c6336407"
                                 "c35000070012000048656c6c6f2c204a6f65">>),
    [datagram | Values] = tuple_to_list(parse(Packet)),
    Lines = [io_lib:format("~-13s ~p~n", [Field, Value])
             || Field <- record_info(fields, datagram) && Value <- Values],
    io:put_chars(Lines).

-spec parse(binary()) -> #datagram{}.
parse(<<4:4, Words:4, _Service, _Length:16,
        _Id:16, _:1, DontFragment:1, _More:1, _Offset:13,
        HopsLeft, ?UDP, _Checksum:16,
        From:4/binary, To:4/binary,
        _Options:(Words - 5)/binary-unit:32,
        FromPort:16, ToPort:16, Size:16, _:16,
        Payload:(Size - 8)/binary>>) ->
    #datagram{from = {address(From), FromPort},
              to = {address(To), ToPort},
              hops_left = HopsLeft,
              may_fragment = DontFragment =:= 0,
              payload = Payload}.

-spec address(<<_:32>>) -> inet:ip4_address().
address(<<A, B, C, D>>) -> {A, B, C, D}.
