%% Joins a block of a pack that a page fetches. The first two bytes are the size of its files. It runs only in the
%% fuzzer.
-module(fuzz_packs).
-export([seeds/0, run/1]).

run(<<Size:16, Block/binary>>) -> fuzzer:join_columns(binary:copy(Block), Size);
run(_) -> short.

seeds() ->
    Script = filename:join(filename:dirname(fuzz:test_source(any)), "../../tools/split_library.escript"),
    {ok, [_File, {error, _Shebang} | Forms]} = epp:parse_file(Script, []),
    {ok, Splitter, Code} = compile:forms([{attribute, 1, module, split_library} | Forms], [export_all]),
    {module, Splitter} = code:load_binary(Splitter, Script, Code),
    [<<(byte_size(Beam)):16, (zlib:unzip(Packed))/binary>>
     || Beam <- fuzz_loader:modules(), {_, Packed} <- [Splitter:block([{~"a.beam", Beam}])]].
