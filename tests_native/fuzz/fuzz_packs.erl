%% Joins a block of a pack that a page fetches. The first two bytes are the size of its files. It runs only in the
%% fuzzer.
-module(fuzz_packs).
-export([seeds/0, run/1]).

run(<<Size:16, Block/binary>>) -> fuzzer:join_columns(binary:copy(Block), Size);
run(_) -> short.

seeds() ->
    [<<(byte_size(Beam)):16, (zlib:unzip(Packed))/binary>>
     || Beam <- fuzz_loader:modules(), {_, Packed} <- [pack_file:block([{~"a.beam", Beam, 0}])]].
