%% Compresses text with LZW and then with a Huffman code, and restores the codes.
-module(a_huffman).
-export([run/0]).

-type tree() :: integer() | {tree(), tree()}.

-spec run() -> {integer(), boolean()}.
run() ->
    Words = {<<"the ">>, <<"quick ">>, <<"process ">>, <<"sends ">>, <<"a ">>, <<"message.\n">>, <<"to ">>},
    <<First, Text/binary>> = << <<(element(1 + erlang:phash2(N, 7), Words))/binary>> || N <- lists:seq(1, 120000) >>,
    Codes = lzw(Text, First, #{}, 256),
    Counts = lists:foldl(fun(Code, Seen) -> maps:update_with(Code, fun(N) -> N + 1 end, 1, Seen) end, #{}, Codes),
    Tree = build(gb_sets:from_list([{Count, Code} || Code := Count <- Counts])),
    Table = maps:from_list(paths(Tree, <<>>)),
    Bits = << <<(map_get(Code, Table))/bits>> || Code <- Codes >>,
    {bit_size(Bits), decode(Bits, Tree, Tree) =:= Codes}.

-spec lzw(binary(), integer(), map(), integer()) -> [integer()].
lzw(<<>>, Prefix, _, _) -> [Prefix];
lzw(<<Byte, Rest/binary>>, Prefix, Known, Next) ->
    case Known of
        #{{Prefix, Byte} := Code} -> lzw(Rest, Code, Known, Next);
        _ when Next < 4096 -> [Prefix | lzw(Rest, Byte, Known#{{Prefix, Byte} => Next}, Next + 1)];
        _ -> [Prefix | lzw(Rest, Byte, #{}, 256)]
    end.

-spec build(gb_sets:set({integer(), tree()})) -> tree().
build(Forest) ->
    {{Weight, Tree}, Rest} = gb_sets:take_smallest(Forest),
    case gb_sets:is_empty(Rest) orelse gb_sets:take_smallest(Rest) of
        true -> Tree;
        {{More, Other}, Others} -> build(gb_sets:add({Weight + More, {Tree, Other}}, Others))
    end.

-spec paths(tree(), bitstring()) -> [{integer(), bitstring()}].
paths({Left, Right}, Path) -> paths(Left, <<Path/bits, 0:1>>) ++ paths(Right, <<Path/bits, 1:1>>);
paths(Code, Path) -> [{Code, Path}].

-spec decode(bitstring(), tree(), tree()) -> [integer()].
decode(<<0:1, Rest/bits>>, {Left, _}, Root) -> decode(Rest, Left, Root);
decode(<<1:1, Rest/bits>>, {_, Right}, Root) -> decode(Rest, Right, Root);
decode(<<>>, Code, _) -> [Code];
decode(Rest, Code, Root) -> [Code | decode(Rest, Root, Root)].
