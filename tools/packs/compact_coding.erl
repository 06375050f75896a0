%% The coding of operands in a .beam file, in which packs write their numbers too.
-module(compact_coding).
-export([read/1, compact/2, number/1, text/1, signed/1]).

-include("compact_coding.hrl").

-spec read(binary()) -> {Tag :: 0..7, integer(), Rest :: binary()}.
read(<<Value:4, 0:1, Tag:3, Rest/binary>>) ->
    {Tag, Value, Rest};
read(<<High:3, 1:2, Tag:3, Low, Rest/binary>>) ->
    {Tag, High bsl 8 bor Low, Rest};
read(<<7:3, 3:2, Tag:3, Long/binary>>) ->
    {?TAG_U, Size, Digits} = read(Long),
    <<Value:(Size + 9)/signed-unit:8, Rest/binary>> = Digits,
    {Tag, Value, Rest};
read(<<Size:3, 3:2, Tag:3, Value:(Size + 2)/signed-unit:8, Rest/binary>>) ->
    {Tag, Value, Rest}.

-spec compact(0..7, non_neg_integer()) -> iodata().
compact(Tag, Value) -> [beam_asm:encode(Tag, Value)].

-spec number(non_neg_integer()) -> iodata().
number(Value) -> compact(?TAG_U, Value).

-spec text(binary()) -> iodata().
text(Text) -> [number(byte_size(Text)), Text].

-spec signed(integer()) -> non_neg_integer().
signed(Difference) when Difference < 0 -> -2 * Difference - 1;
signed(Difference) -> 2 * Difference.
