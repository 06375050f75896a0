%% Building and matching bitstrings, against a model that keeps bits in lists.
-module(bit_syntax_tests).
-export([main/1, id/1]).

main(_) ->
    rand:seed(exsss, 1),
    [integer(Size, Offset) || Size <- lists:seq(0, 140) ++ [255, 256, 700], Offset <- [0, 3]],
    floats(),
    characters(),
    appends(),
    errors(),
    io:format("bit syntax: ok~n").

id(Term) -> Term.

integer(Size, Offset) ->
    Random = rand:uniform(1 bsl (rand:uniform(Size + 70))),
    [integer(Value, Size, Offset) || Value <- [0, -1, -(1 bsl 64), Random, -Random]].

integer(Value, Size, Offset) ->
    Bits = [(Value bsr Position) band 1 || Position <- lists:seq(0, Size - 1)],
    Big = <<-1:Offset, Value:Size, 5:3>>,
    Little = <<-1:Offset, Value:Size/little, 5:3>>,
    Frame = fun(Middle) -> lists:duplicate(Offset, 1) ++ Middle ++ [1, 0, 1] end,
    true = Frame(lists:reverse(Bits)) =:= [Bit || <<Bit:1>> <= Big],
    true = Frame(bytewise(Bits)) =:= [Bit || <<Bit:1>> <= Little],
    Unsigned = Value band (1 bsl Size - 1),
    Signed = Unsigned - ((Unsigned bsr max(Size - 1, 0)) bsl Size),
    <<_:Offset, Unsigned:Size, _:3>> = Big,
    <<_:Offset, Unsigned:Size/little, _:3>> = Little,
    <<_:Offset, Signed:Size/signed, _:3>> = Big,
    <<_:Offset, Signed:Size/little-signed, _:3>> = Little.

bytewise(Bits) when length(Bits) =< 8 ->
    lists:reverse(Bits);
bytewise(Bits) ->
    {Byte, Rest} = lists:split(8, Bits),
    lists:reverse(Byte, bytewise(Rest)).

floats() ->
    [case <<Half:16>> of
         <<Float:16/float>> -> <<Half:16>> = <<Float:16/float>>;
         _ -> 16#7C00 = Half band 16#7C00
     end || Half <- lists:seq(0, 16#FFFF, 7)],
    [<<Half:16>> = <<(?MODULE:id(Float)):16/float>>
     || {Float, Half} <- [{65519.0, 16#7BFF}, {65520.0, 16#7C00}, {1.00048828125, 16#3C00},
                          {1.00048828125001, 16#3C01}, {3.0e-8, 1}, {-0.0, 16#8000}, {2, 16#4000}]],
    <<16#7F800000:32>> = <<(?MODULE:id(1.0e300)):32/float>>,
    [<<_:1, -2.5:Size/float-little>> = <<0:1, (?MODULE:id(-2.5)):Size/float-little>> || Size <- [16, 32, 64]],
    [] = [Float || <<Float/float>> <= ?MODULE:id(<<16#7FF8:16, 0:48>>)].

characters() ->
    Codes = ?MODULE:id([0, 16#7F, 16#80, 16#7FF, 16#800, 16#D7FF, 16#E000, 16#FFFF, 16#10000, 16#10FFFF]),
    true = unicode:characters_to_binary(Codes) =:= << <<Code/utf8>> || Code <- Codes >>,
    [<<_:Offset, Code/utf8, Code/utf16, Code/utf16-little, Code/utf32, Code/utf32-little>> =
         ?MODULE:id(<<0:Offset, Code/utf8, Code/utf16, Code/utf16-little, Code/utf32, Code/utf32-little>>)
     || Code <- Codes, Offset <- [0, 5]],
    <<16#3D, 16#D8, 16#00, 16#DE>> = <<(?MODULE:id(16#1F600))/utf16-little>>,
    [] = [Bad || <<_/utf8, _/bits>> = Bad <- ?MODULE:id([<<192, 128>>, <<237, 160, 128>>, <<226, 130>>, <<1:7>>])],
    [] = [Bad || <<_/utf16, _/bits>> = Bad <- ?MODULE:id([<<16#D800:16>>, <<16#DC00:16, 16#DC00:16>>, <<0>>])].

%% Every version must keep its bits, whichever one is appended to later.
appends() ->
    Versions = lists:foldl(fun append_to_some/2, [{<<>>, []}], lists:seq(1, 600)),
    [Bitstring = list_to_bitstring(Pieces) || {Bitstring, Pieces} <- Versions],
    {Latest, LatestPieces} = hd(Versions),
    {badarg, _} = failure(fun() -> <<Latest/bits, -1:16, (?MODULE:id(bad))>> end),
    true = <<Latest/bits, Latest/bits>> =:= list_to_bitstring([LatestPieces, LatestPieces]).

append_to_some(Step, Versions) ->
    {Bitstring, Pieces} = lists:nth(min(length(Versions), 1 + rand:uniform(10) div 9), Versions),
    Size = rand:uniform(70) - 1,
    [{<<Bitstring/bits, Step:Size>>, [Pieces, <<Step:Size>>]} | Versions].

errors() ->
    [Atom, Odd, Huge, Minus, Eight] = ?MODULE:id([a, <<1:1>>, 1 bsl 2000, -1, 8]),
    {badarg, {2, integer, type, a}} = failure(fun() -> <<Eight, Atom>> end),
    {badarg, {1, integer, size, -1}} = failure(fun() -> <<1:Minus>> end),
    {system_limit, {1, integer, size, Huge}} = failure(fun() -> <<1:Huge>> end),
    {badarg, {1, float, invalid, 8}} = failure(fun() -> <<1.0:Eight/float>> end),
    {badarg, {1, float, no_float, Huge}} = failure(fun() -> <<Huge/float>> end),
    {badarg, {1, binary, unit, Odd}} = failure(fun() -> <<Odd/binary, Eight>> end),
    {badarg, {1, binary, short, Odd}} = failure(fun() -> <<Odd:Eight/bits>> end),
    {badarg, {1, utf16, type, -1}} = failure(fun() -> <<Minus/utf16>> end),
    {badarg, {2, integer, size, -1}} = failure(fun() -> <<Atom, 1:Minus>> end).

failure(Build) ->
    try Build() of
        Built -> {built, Built}
    catch
        error:Reason:Stack ->
            [{_, _, _, Location} | _] = Stack,
            #{cause := Cause} = proplists:get_value(error_info, Location),
            {Reason, Cause}
    end.
