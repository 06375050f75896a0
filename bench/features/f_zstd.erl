-module(f_zstd).
-export([lines/0]).

-type run() :: fun(() -> term()).

-spec lines() -> [{string(), fun(() -> run())}].
lines() ->
    [{Label, fun() -> prepare(Direction, Setup, Records, Times) end}
     || {Label, Direction, Setup, Records, Times} <-
            [{"compress 200 bytes", compress, #{}, 6, 5000},
             {"compress 200 bytes in one context", compress, context, 6, 10000},
             {"decompress 200 bytes", decompress, #{}, 6, 10000},
             {"decompress 200 bytes in one context", decompress, context, 6, 20000},
             {"compress 4 MB", compress, #{}, 110000, 3},
             {"compress 150 KB at level 19", compress, #{compressionLevel => 19}, 4400, 1},
             {"decompress 4 MB", decompress, #{}, 110000, 10}]].

-spec prepare(compress | decompress, context | map(), pos_integer(), pos_integer()) -> run().
prepare(Direction, context, Records, Times) ->
    {ok, Context} = zstd:context(Direction),
    timed(Direction, input(Direction, Records), Context, Times);
prepare(Direction, Options, Records, Times) ->
    timed(Direction, input(Direction, Records), Options, Times).

-spec input(compress | decompress, pos_integer()) -> binary().
input(compress, Records) ->
    << <<"{\"id\":", (integer_to_binary(Id))/binary, ",\"score\":", (integer_to_binary(Id * Id rem 9973))/binary,
         ",\"ok\":true}">> || Id <- lists:seq(1, Records) >>;
input(decompress, Records) ->
    iolist_to_binary(zstd:compress(input(compress, Records))).

-spec timed(compress | decompress, binary(), zstd:context() | map(), pos_integer()) -> run().
timed(Direction, Input, Setup, Times) ->
    fun() -> lists:sum([iolist_size(zstd:Direction(Input, Setup)) || _ <- lists:seq(1, Times)]) end.
