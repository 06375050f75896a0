-module(f_zlib).
-export([lines/0]).

-type run() :: fun(() -> term()).

-spec lines() -> [{string(), fun(() -> run())}].
lines() ->
    [{"compress 200 bytes", fun() -> repeat(3000, fun zlib:compress/1, text(200)) end},
     {"uncompress 200 bytes", fun() -> repeat(15000, fun zlib:uncompress/1, zlib:compress(text(200))) end},
     {"gzip 1 MB", fun() -> repeat(1, fun zlib:gzip/1, text(1000000)) end},
     {"gunzip 1 MB", fun() -> repeat(10, fun zlib:gunzip/1, zlib:gzip(text(1000000))) end},
     {"flush 200 bytes to a stream", fun flush/0},
     {"CRC-32 of 1 MB", fun() -> repeat(100, fun erlang:crc32/1, text(1000000)) end}].

-spec flush() -> run().
flush() ->
    Stream = zlib:open(),
    zlib:deflateInit(Stream),
    repeat(5000, fun(Data) -> iolist_to_binary(zlib:deflate(Stream, Data, full)) end, text(200)).

-spec text(pos_integer()) -> binary().
text(Size) ->
    Rows = [["row ", integer_to_list(N), " is worth ", integer_to_list(N * N rem 997), $\n]
            || N <- lists:seq(1, Size div 10)],
    binary:part(iolist_to_binary(Rows), 0, Size).

-spec repeat(pos_integer(), fun((binary()) -> term()), binary()) -> run().
repeat(Times, Operation, Input) ->
    Rounds = lists:seq(1, Times),
    fun() -> lists:foldl(fun(_, _) -> Operation(Input) end, none, Rounds) end.
