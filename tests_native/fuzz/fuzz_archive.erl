%% Opens a library archive and reads all that it lists. It runs only in the fuzzer.
-module(fuzz_archive).
-export([seeds/0, run/1]).

run(Input) -> [fuzzer:read_archive(binary:copy(Archive)) || Archive <- [Input, with_checksums(Input)]].

%% So that damage gets past them.
with_checksums(<<"CLP1", Count:32/little, Records:(Count * 20)/binary, _:(Count + 1)/unit:32, Rest/binary>> = Archive) ->
    Fields = [{PathSize, Data, Size} || <<_:32, PathSize:32/little, Data:32/little, Size:32/little, _:32>> <= Records],
    Index = [<<"CLP1", Count:32/little>>, Records, [checksum(part(Archive, Data, Size)) || {_, Data, Size} <- Fields]],
    Paths = part(Rest, 0, lists:sum([PathSize || {PathSize, _, _} <- Fields])),
    iolist_to_binary([Index, checksum([Index, Paths]), Rest]);
with_checksums(Other) ->
    Other.

part(Bytes, Start, Size) when Start + Size =< byte_size(Bytes) -> binary_part(Bytes, Start, Size);
part(_, _, _) -> <<>>.

checksum(Bytes) -> <<(erlang:crc32(Bytes)):32/little>>.

seeds() ->
    Files = [{"bin/start", <<"stored">>}, {"lib/a-b/x", binary:copy(<<"deflated">>, 30)}, {"lib/a/x", <<>>},
             {"lib/a/y/z", term_to_binary(lists:seq(200, 300))}],
    [iolist_to_binary(clause_archive:pack(lists:sublist(Files, Count), [])) || Count <- lists:seq(0, length(Files))].
