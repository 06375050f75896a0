%% A coding of terms in which all bytes mean something and no length is stated, so that a small change of the
%% bytes is a small change of the terms. A tag byte starts a term; ?END ends a text or a sequence.
-module(fuzz_terms).
-export([encode/1, decode/1, random/1]).

-define(END, 255).
%% Tags are taken modulo 16. The high bits are the value of a digit, and the offset of a slice.
-define(DIGIT, 0).
-define(INTEGER, 1).
-define(POWER, 2).
-define(FLOAT, 3).
-define(ATOM, 4).
-define(BINARY, 5).
-define(STRING, 6).
-define(LIST, 7).
-define(TUPLE, 8).
-define(MAP, 9).
-define(CONS, 10).
-define(SLICE, 11).
-define(BITS, 12).
-define(COPIES, 13).
-define(OPAQUE, 14).
-define(MOST_COPIED_BYTES, 32).

%% Gives a list of terms.
decode(Bytes) -> element(1, sequence(Bytes)).

sequence(<<>>) -> {[], <<>>};
sequence(<<?END, Rest/binary>>) -> {[], Rest};
sequence(<<High:4, Tag:4, Bytes/binary>>) ->
    {Term, More} = term(Tag, High, Bytes),
    {Terms, Rest} = sequence(More),
    {[Term | Terms], Rest}.

term(?DIGIT, Value, Rest) -> {Value, Rest};
term(?INTEGER, Size, Bytes) when byte_size(Bytes) > Size ->
    <<Value:(Size + 1)/signed-unit:8, Rest/binary>> = Bytes,
    {Value, Rest};
term(?POWER, High, <<Power, Rest/binary>>) -> {(1 - 2 * (High band 1)) * ((1 bsl Power) + High div 2 - 4), Rest};
term(?FLOAT, _, <<Value/float, Rest/binary>>) -> {Value, Rest};
term(?ATOM, _, Bytes) -> text(fun(Text) -> atom(lists:sublist(characters(Text), 255)) end, Bytes);
term(?BINARY, _, Bytes) -> text(fun binary:copy/1, Bytes);
term(?STRING, _, Bytes) -> text(fun characters/1, Bytes);
term(?LIST, _, Bytes) -> sequence(Bytes);
term(?TUPLE, _, Bytes) -> sequence(fun list_to_tuple/1, Bytes);
term(?MAP, _, Bytes) -> sequence(fun(Terms) -> maps:from_list(pairs(Terms)) end, Bytes);
term(?CONS, _, Bytes) -> sequence(fun improper/1, Bytes);
term(?SLICE, Offset, Bytes) -> text(fun(Text) -> <<_:Offset, Slice/bits>> = <<0:Offset, Text/binary>>, Slice end, Bytes);
term(?BITS, Size, Bytes) -> text(fun(Text) -> <<Text/binary, -1:Size>> end, Bytes);
term(?COPIES, Count, Bytes) -> sequence(fun(Terms) -> copies(Count * Count, Terms) end, Bytes);
term(?OPAQUE, Kind, Rest) -> {element(Kind rem 4 + 1, {fun erlang:abs/1, true, false, 0.0}), Rest};
term(_, _, Rest) -> {[], Rest}.

sequence(Convert, Bytes) ->
    {Terms, Rest} = sequence(Bytes),
    {Convert(Terms), Rest}.

text(Convert, Bytes) ->
    [Text | Rest] = binary:split(Bytes, <<?END>>),
    {Convert(Text), iolist_to_binary(Rest)}.

characters(<<Character/utf8, Rest/binary>>) -> [Character | characters(Rest)];
characters(<<Byte, Rest/binary>>) -> [Byte | characters(Rest)];
characters(<<>>) -> [].

pairs([Key, Value | Rest]) -> [{Key, Value} | pairs(Rest)];
pairs(_) -> [].

improper([]) -> [];
improper([Tail]) -> Tail;
improper([Head | Rest]) -> [Head | improper(Rest)].

copies(Count, [Binary]) when byte_size(Binary) < ?MOST_COPIED_BYTES, is_binary(Binary) -> binary:copy(Binary, Count);
copies(Count, Terms) ->
    case byte_size(term_to_binary(Terms)) < ?MOST_COPIED_BYTES of
        true -> lists:append(lists:duplicate(Count, Terms));
        false -> Terms
    end.

%% A long search must not fill the atom table.
atom(Characters) ->
    case erlang:system_info(atom_count) < erlang:system_info(atom_limit) div 2 of
        true -> list_to_atom(Characters);
        false -> try list_to_existing_atom(Characters) catch error:badarg -> unknown end
    end.

%% The inverse of decode/1, except for what the coding lacks.
encode(Terms) -> iolist_to_binary([code(Term) || Term <- Terms]).

code(Digit) when is_integer(Digit, 0, 15) -> <<Digit:4, ?DIGIT:4>>;
code(Integer) when is_integer(Integer) ->
    Size = min(15, byte_size(binary:encode_unsigned(2 * abs(Integer))) - 1),
    <<Size:4, ?INTEGER:4, Integer:(Size + 1)/unit:8>>;
code(Float) when is_float(Float) -> <<?FLOAT, Float/float>>;
code(Atom) when is_atom(Atom) -> [?ATOM, atom_to_binary(Atom), ?END];
code(Binary) when is_binary(Binary) -> [?BINARY, binary:replace(Binary, <<?END>>, <<254>>, [global]), ?END];
code(Bits) when is_bitstring(Bits) -> <<(bit_size(Bits) rem 8):4, ?BITS:4, ?END>>;
code(Tuple) when is_tuple(Tuple) -> [?TUPLE, encode(tuple_to_list(Tuple)), ?END];
code(#{} = Map) -> [?MAP, [encode([Key, Value]) || Key := Value <- Map], ?END];
code(List) when length(List) >= 0 ->
    case List =/= [] andalso io_lib:printable_unicode_list(List) of
        true -> [?STRING, unicode:characters_to_binary(List), ?END];
        false -> [?LIST, encode(List), ?END]
    end;
code([Head | Tail]) -> [?CONS, encode([Head, Tail]), ?END];
code(_) -> ?OPAQUE.

random(0) ->
    fuzz:pick([0, 1, 2, -1, 1.0, 2.5, 300, 1 bsl 59, -1 bsl 70, a, b, true, false, 'å', [], "text", <<>>, <<"ab">>, <<5:3>>,
               binary:copy(<<"long">>, 20)]);
random(Depth) ->
    Parts = fuzz:many(4, fun() -> random(rand:uniform(Depth) - 1) end),
    fuzz:pick([Parts, improper(Parts), list_to_tuple(Parts), maps:from_list(pairs(Parts)), random(0)]).
