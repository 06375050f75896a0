%% The zstd module. What is printed are sizes and checksums of compressed data, which are the same as OTP's.
-module(zstd_tests).
-export([main/1]).

%% Trained on records like that of dictionaries/0, with the identifier 4711.
-define(TRAINED, "N6Qw7GcSAAAWEPBsHAAAALyQUkopZWp67L333nvvHSMDAAAAlqU6AAAABAAAABpNVAoAeAAAAAAIAAAAAAAAoDK9BQBqAAAAgJoZ"
                 "AAAAAAAAhG9G7iYBAAAAAAAAAAAAAAAAAAEAAAAEAAAACAAAAGUiOnRydWV9eyJpZCI6MTI3LCJuYW1lIjoicmVhZGVyIG51bWJl"
                 "ciA4ODkiLCJjaXR5aXZlIjp0cnVlfXsiaWQiOjExLCJuYW1lIjoicmVhZGVyIG51bWJlciA3NyIsImNpdHkiOnRydWV9eyJpZCI6"
                 "MTc5LCJuYW1lIjoicmVhZGVyIG51bWJlciAxMjUzIg==").
-define(BLOCK, 131072).

main(_) ->
    rand:seed(exsss, 7),
    Noise = binary:copy(rand:bytes(140000), 2),
    Words = list_to_tuple([rand:bytes(rand:uniform(9)) || _ <- lists:seq(1, 300)]),
    Text = << <<(element(rand:uniform(300), Words))/binary>> || _ <- lists:seq(1, 170000) >>,
    sizes(Text, Noise),
    settings(binary:part(Text, 0, 20000)),
    streams(Text, Noise),
    parameters(),
    dictionaries(),
    headers(Text),
    damage(binary:part(Text, 0, 3000)),
    owners().

%% On both sides of where the input is fed in slices and the output comes in several buffers.
sizes(Text, Noise) ->
    [begin
         Data = binary:part(Text, 0, Size),
         {done, Finished} = zstd:finish(context(compress, #{}), Data),
         Finished = zstd:compress(Data),
         show(Size, Data, Finished)
     end || Size <- [0, 1, 1000, ?BLOCK, ?BLOCK + 1, 2 * ?BLOCK, 2 * ?BLOCK + 1, 3 * ?BLOCK, byte_size(Text)]],
    <<_:3, Unaligned:5000/binary, _/bits>> = Text,
    [show(Name, iolist_to_binary(Data), zstd:compress(Data))
     || {Name, Data} <- [{noise, Noise}, {zeros, <<0:(3 bsl 23)>>}, {list, ["a", Noise, [Text | Noise]]},
                         {unaligned, Unaligned}]],
    show(slow, binary:part(Text, 0, 300000), zstd:compress(binary:part(Text, 0, 300000), #{compressionLevel => 13})),
    <<"onetwo">> = flat(zstd:decompress([zstd:compress("one"), skippable(), zstd:compress("two")])).

settings(Data) ->
    [show({Key, Value}, Data, zstd:compress(Data, #{Key => Value}))
     || {Key, Values} <- [{compressionLevel, [-5, 1, 9, 19]}, {windowLog, [10]}, {hashLog, [6]}, {chainLog, [6]},
                          {searchLog, [4]}, {minMatch, [7]}, {targetLength, [100]}, {targetCBlockSize, [1400]},
                          {strategy, [fast, greedy, lazy2, btultra2]}, {enableLongDistanceMatching, [true]},
                          {checksumFlag, [true]}, {contentSizeFlag, [false]}],
        Value <- Values].

streams(Text, Noise) ->
    Compressor = context(compress, #{}),
    Decompressor = context(decompress, #{}),
    {continue, <<>>} = zstd:flush(Compressor),
    {continue, <<>>} = zstd:stream(Compressor, "first"),
    {continue, Flushed} = zstd:flush(Compressor),
    {continue, <<"first">>} = zstd:stream(Decompressor, Flushed),
    [<<"Operation not authorized at current processing stage">> =
         zstd_failure(fun() -> zstd:set_parameter(Compressor, Key, Value) end)
     || {Key, Value} <- [{windowLog, 20}, {pledgedSrcSize, 5}, {dictionary, "words"}]],
    Middle = pour(Compressor, Noise),
    {done, End} = zstd:finish(Compressor, Text),
    show(stream, flat(["first", Noise, Text]), [Flushed, Middle, End]),
    Whole = flat([Noise, Text]),
    Whole = flat(pour(Decompressor, flat([Middle, End]))),
    %% A context serves again after a frame, and after a reset in the middle of one.
    Again = zstd:compress("again"),
    Again = zstd:compress("again", Compressor),
    zstd:stream(Compressor, "dropped"),
    zstd:stream(Decompressor, Flushed),
    [ok = zstd:reset(Context) || Context <- [Compressor, Decompressor]],
    Again = zstd:compress("again", Compressor),
    <<"again">> = flat([pour(Decompressor, <<Byte>>) || <<Byte>> <= flat(Again)]),
    Pledged = context(compress, #{pledgedSrcSize => 5}),
    <<"Src size is incorrect">> = zstd_failure(fun() -> zstd:finish(Pledged, [Noise, Noise]) end),
    [badarg = failure(fun() -> zstd:stream(Compressor, Bad) end) || Bad <- [atom, <<1:1>>, [256]]].

pour(Context, Data) ->
    case zstd:stream(Context, Data) of
        {continue, Output} -> [Output];
        {continue, Rest, Output} -> [Output | pour(Context, Rest)]
    end.

parameters() ->
    Compressor = context(compress, #{}),
    Decompressor = context(decompress, #{}),
    [3, 0, default] = [zstd:get_parameter(Compressor, Key) || Key <- [compressionLevel, windowLog, strategy]],
    27 = zstd:get_parameter(Decompressor, windowLogMax),
    [begin
         ok = zstd:set_parameter(Context, Key, Value),
         ok = zstd:reset(Context),
         Kept = zstd:get_parameter(Context, Key)
     end || {Context, Key, Value, Kept} <-
                [{Compressor, compressionLevel, 100, 22}, {Compressor, strategy, btopt, btopt},
                 {Compressor, ldmHashLog, 12, 12}, {Compressor, ldmMinMatch, 12, 12},
                 {Compressor, ldmBucketSizeLog, 2, 2}, {Compressor, ldmHashRateLog, 3, 3},
                 {Compressor, checksumFlag, false, false}, {Decompressor, windowLogMax, 10, 10}]],
    [Reason = failure(fun() -> zstd:set_parameter(Context, Key, Value) end)
     || {Context, Key, Value, Reason} <-
            [{Compressor, nbWorkers, 1, {badarg, {invalid_key, nbWorkers}}},
             {Compressor, windowLog, 1 bsl 31, {badarg, {invalid_value, 1 bsl 31}}},
             {Compressor, strategy, 1, {badarg, {invalid_value, 1}}},
             {Compressor, checksumFlag, fast, {badarg, {invalid_value, fast}}},
             {Compressor, windowLog, 1, {zstd_error, <<"Parameter is out of bound">>}},
             {Compressor, pledgedSrcSize, -1, badarg}, {Compressor, dictionary, atom, badarg},
             {Decompressor, windowLog, 12, {badarg, {invalid_key, windowLog}}},
             {Decompressor, windowLogMax, true, badarg}]],
    [{badarg, {invalid_key, dictionary}} = failure(fun() -> zstd:get_parameter(Context, dictionary) end)
     || Context <- [Compressor, Decompressor]],
    <<"Frame requires too much memory for decoding">> =
        zstd_failure(fun() -> zstd:decompress(zstd:compress(<<0:(1 bsl 21)>>), Decompressor) end).

dictionaries() ->
    Record = <<"{\"id\":5,\"name\":\"reader number 35\",\"city\":\"Gothenburg\",\"active\":true}">>,
    Trained = base64:decode(?TRAINED),
    [begin
         {ok, ForCompressing} = zstd:dict(compress, Bytes, #{compressionLevel => 5}),
         {ok, ForDecompressing} = zstd:dict(decompress, Bytes),
         Frames = [zstd:compress(Record, #{dictionary => Given}) || Given <- [Bytes, [Bytes, []], ForCompressing]],
         [Id] = lists:usort([zstd:get_dict_id(Any) || Any <- [Bytes, ForCompressing, ForDecompressing | Frames]]),
         [Record = flat(zstd:decompress(Frame, #{dictionary => Given}))
          || Frame <- Frames, Given <- [Bytes, binary_to_list(Bytes), ForDecompressing]],
         io:format("dictionary ~w: ~w~n", [Id, [iolist_size(Frame) || Frame <- Frames]])
     end || {Bytes, Id} <- [{Trained, 4711}, {binary:copy(Record, 2000), 0}]],
    Frame = zstd:compress(Record, #{dictionary => Trained}),
    <<"Dictionary mismatch">> = zstd_failure(fun() -> zstd:decompress(Frame) end),
    0 = zstd:get_dict_id(zstd:compress(Record, #{dictionary => Trained, dictIDFlag => false})),
    %% A context keeps a prepared dictionary alive.
    Keeper = context(decompress, #{dictionary => elsewhere(fun() -> element(2, zstd:dict(decompress, Trained)) end)}),
    garbage_collect(),
    Record = flat(zstd:decompress(Frame, Keeper)),
    Broken = <<(binary:part(Trained, 0, 8))/binary, 0:800>>,
    {ok, {cdict, {error, invalid_compress_dict}}} = zstd:dict(compress, Broken),
    {ok, {ddict, {error, invalid_decompress_dict}}} = zstd:dict(decompress, Broken),
    <<_/binary>> = zstd_failure(fun() -> context(decompress, #{dictionary => Broken}) end),
    [badarg = failure(Action) || Action <- [fun() -> zstd:dict(compress, "list") end,
                                            fun() -> zstd:dict(compress, Trained, #{compressionLevel => high}) end,
                                            fun() -> context(compress, #{dictionary => {cdict, make_ref()}}) end]].

headers(Text) ->
    {ok, #{frameType := 'ZSTD_frame', frameContentSize := 3, windowSize := 3, blockSizeMax := 3, headerSize := 6,
           dictID := 0, checksumFlag := false}} = zstd:get_frame_header(zstd:compress("abc")),
    {ok, #{frameContentSize := undefined, windowSize := 1048576, blockSizeMax := ?BLOCK, checksumFlag := true}} =
        zstd:get_frame_header(zstd:compress(Text, #{contentSizeFlag => false, checksumFlag => true})),
    {ok, #{frameType := 'ZSTD_skippableFrame', frameContentSize := 3, headerSize := 8}} =
        zstd:get_frame_header(skippable()),
    {error, <<"Unknown frame descriptor">>} = zstd:get_frame_header("not a frame"),
    badarg = failure(fun() -> zstd:get_frame_header(atom) end).

damage(Data) ->
    Frame = flat(zstd:compress(Data, #{checksumFlag => true})),
    Outcome = fun(Input) -> failure(fun() -> flat(zstd:decompress(Input)) end) end,
    Places = lists:seq(1, byte_size(Frame) - 1, 7),
    Cut = [Outcome(binary:part(Frame, 0, Place)) || Place <- Places],
    Changed = [Outcome([Front, Byte bxor 16, Back]) || Place <- Places, <<Front:Place/binary, Byte, Back/binary>> <- [Frame]],
    [] = [Wrong || Wrong <- Changed, is_binary(Wrong), Wrong =/= <<>>, Wrong =/= Data],
    {zstd_error, <<"Unknown frame descriptor">>} = Outcome([Frame, "trailer"]),
    io:format("damage: ~w~n", [erlang:phash2({Cut, Changed})]).

owners() ->
    [begin
         Context = context(Direction, #{}),
         Actions = [fun() -> zstd:stream(Context, <<>>) end, fun() -> zstd:reset(Context) end,
                    fun() -> zstd:get_parameter(Context, Key) end, fun() -> zstd:set_parameter(Context, Key, 20) end,
                    fun() -> zstd:set_parameter(Context, dictionary, <<>>) end, fun() -> zstd:close(Context) end],
         Reasons = fun() -> lists:usort([failure(Action) || Action <- Actions]) end,
         [not_on_controlling_process] = elsewhere(Reasons),
         ok = zstd:close(Context),
         [badarg] = Reasons(),
         [badarg] = elsewhere(Reasons)
     end || {Direction, Key} <- [{compress, windowLog}, {decompress, windowLogMax}]],
    {decompress, Other} = context(decompress, #{}),
    badarg = failure(fun() -> zstd:reset({compress, Other}) end).

show(Name, Data, Compressed) ->
    Pieces = zstd:decompress(Compressed),
    Data = flat(Pieces),
    io:format("~w: ~w bytes, ~w, in ~w and ~w pieces~n",
              [Name, iolist_size(Compressed), erlang:crc32(Compressed), length(Compressed), length(Pieces)]).

context(Direction, Options) ->
    {ok, Context} = zstd:context(Direction, Options),
    Context.

skippable() -> <<16#184D2A53:32/little, 3:32/little, 1, 2, 3>>.

flat(IoData) -> iolist_to_binary(IoData).

elsewhere(Action) ->
    {Pid, Monitor} = spawn_monitor(fun() -> exit(Action()) end),
    receive {'DOWN', Monitor, process, Pid, Result} -> Result end.

zstd_failure(Action) ->
    {zstd_error, Message} = failure(Action),
    Message.

failure(Action) ->
    try Action() catch error:Reason -> Reason end.
