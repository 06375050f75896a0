%% Compression, streams and their owners.
-module(zlib_tests).
-export([main/1]).

main(_) ->
    rand:seed(exsss, 4),
    Data = [rand:bytes(30000), binary:copy(<<"repeat ">>, 20000), "tail"],
    Flat = iolist_to_binary(Data),
    [Flat = zlib:Unpack(zlib:Pack(Data)) || {Pack, Unpack} <- [{compress, uncompress}, {zip, unzip}, {gzip, gunzip}]],
    <<"ab">> = zlib:gunzip([zlib:gzip("a"), zlib:gzip("b")]),
    data_error = failure(fun() -> zlib:uncompress(binary:part(zlib:compress(Data), 0, 100)) end),
    Stream = zlib:open(),
    streaming(Stream),
    after_the_end(Stream),
    ownership(Stream),
    io:format("zlib: ok~n").

streaming(Stream) ->
    not_initialized = failure(fun() -> zlib:deflate(Stream, "a") end),
    ok = zlib:deflateInit(Stream),
    already_initialized = failure(fun() -> zlib:inflateInit(Stream) end),
    Adler = zlib:deflateSetDictionary(Stream, "hello"),
    Front = zlib:deflate(Stream, "hello "),
    ok = zlib:deflateParams(Stream, best_speed, filtered),
    Back = zlib:deflate(Stream, <<0:40000/unit:8>>, finish),
    ok = zlib:deflateEnd(Stream),

    ok = zlib:inflateInit(Stream),
    {need_dictionary, Adler, []} = zlib:safeInflate(Stream, [Front, Back]),
    ok = zlib:inflateSetDictionary(Stream, "hello"),
    <<"hello">> = zlib:inflateGetDictionary(Stream),
    {continue, Start} = zlib:safeInflate(Stream, []),
    <<"hello ", 0:40000/unit:8>> = iolist_to_binary([Start, zlib:inflate(Stream, [])]),
    ok = zlib:inflateEnd(Stream).

after_the_end(Stream) ->
    Packed = zlib:compress("a"),
    [begin
         ok = zlib:inflateInit(Stream, 15, Behaviour),
         Inflated = failure(fun() -> iolist_to_binary(zlib:inflate(Stream, [Packed, Packed])) end),
         Ended = failure(fun() -> zlib:inflateEnd(Stream) end)
     end || {Behaviour, Inflated, Ended} <- [{cut, <<"a">>, ok}, {reset, <<"aa">>, ok}, {error, data_error, data_error}]].

ownership(Stream) ->
    {Pid, Monitor} = spawn_monitor(fun() -> receive go -> ok = zlib:close(Stream), exit(closed) end end),
    ok = zlib:set_controlling_process(Stream, Pid),
    not_on_controlling_process = failure(fun() -> zlib:close(Stream) end),
    Pid ! go,
    closed = receive {'DOWN', Monitor, process, Pid, Reason} -> Reason end,
    badarg = failure(fun() -> zlib:close(make_ref()) end).

failure(Action) ->
    try Action() catch error:Reason -> Reason end.
