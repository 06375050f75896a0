%% Writes the archive that core/library/archive.hpp describes. The same files always give the same bytes.
%% tools/pack_library.escript runs this on OTP, and `clause build` on Clause.
-module(clause_archive).
-export([pack/2, strip/2, seal/1]).

%% What the loader reads, and Attr for module_info(attributes).
-define(KEPT_CHUNKS, ["AtU8", "Code", "StrT", "ImpT", "ExpT", "FunT", "LitT", "Meta", "Recs", "Line", "Type",
                      "Attr"]).
-define(HEADER_BYTES, 8).
-define(RECORD_BYTES, 20).
-define(CHECKSUM_BYTES, 4).
-define(RAW_DEFLATE_WINDOW, -15).

-type packed() :: {Path :: binary(), Data :: binary(), Size :: non_neg_integer()}.

%% Files whose base names are among `Uncompressed` are stored as they are.
-spec pack([{Path :: string(), binary()}], Uncompressed :: [string()]) -> iodata().
pack(Files, Uncompressed) ->
    Pack = fun({Path, Contents}) ->
        Data = case lists:member(filename:basename(Path), Uncompressed) of
                   true -> Contents;
                   false -> deflate_if_smaller(Contents)
               end,
        {unicode:characters_to_binary(Path), Data, byte_size(Contents)}
    end,
    archive(lists:ukeysort(1, lists:map(Pack, Files))).

%% beam_lib:strip/1 would drop Attr and gzip the result.
-spec strip(binary(), AlsoDropped :: [string()]) -> {ok, binary()} | {error, beam_lib, term()}.
strip(<<"FOR1", Size:32, Form:Size/binary, _, _/binary>>, AlsoDropped) ->
    %% The loader ignores what follows the module, and beam_lib does not.
    strip(<<"FOR1", Size:32, Form/binary>>, AlsoDropped);
strip(Beam, AlsoDropped) ->
    maybe
        {ok, _Module, Chunks} ?= beam_lib:all_chunks(Beam),
        beam_lib:build_module([Chunk || {Id, _} = Chunk <- Chunks, lists:member(Id, ?KEPT_CHUNKS -- AlsoDropped)])
    end.

%% Only for modules that are known to be sound: see core/code/beam_file.hpp.
-spec seal(binary()) -> binary().
seal(<<"FOR1", _:32, "BEAM", Body/binary>> = Beam) ->
    {ok, {_, Md5}} = beam_lib:md5(Beam),
    {ok, _, Chunks} = beam_lib:all_chunks(Beam),
    {ok, Sealed} = beam_lib:build_module(Chunks ++ [{"Seal", <<Md5/binary, (erlang:crc32(Body)):32>>}]),
    Sealed.

-spec deflate_if_smaller(binary()) -> binary().
deflate_if_smaller(Contents) ->
    Stream = zlib:open(),
    ok = zlib:deflateInit(Stream, default, deflated, ?RAW_DEFLATE_WINDOW, 8, default),
    Deflated = iolist_to_binary(zlib:deflate(Stream, Contents, finish)),
    ok = zlib:close(Stream),
    case byte_size(Deflated) < byte_size(Contents) of
        true -> Deflated;
        false -> Contents
    end.

-spec archive([packed()]) -> iodata().
archive(Files) ->
    {Paths, Data, _Sizes} = lists:unzip3(Files),
    PathsOffset = ?HEADER_BYTES + length(Files) * (?RECORD_BYTES + ?CHECKSUM_BYTES) + ?CHECKSUM_BYTES,
    {Records, _End} = lists:mapfoldl(fun index_record/2, {PathsOffset, PathsOffset + iolist_size(Paths)}, Files),
    Index = [<<"CLP1", (length(Files)):32/little>>, Records, lists:map(fun checksum/1, Data)],
    [Index, checksum([Index, Paths]), Paths, Data].

-spec checksum(iodata()) -> binary().
checksum(Bytes) -> <<(erlang:crc32(Bytes)):32/little>>.

-spec index_record(packed(), Offsets) -> {binary(), Offsets}
    when Offsets :: {non_neg_integer(), non_neg_integer()}.
index_record({Path, Data, Size}, {PathOffset, DataOffset}) ->
    Fields = [PathOffset, byte_size(Path), DataOffset, byte_size(Data), Size],
    {<< <<Field:32/little>> || Field <- Fields >>, {PathOffset + byte_size(Path), DataOffset + byte_size(Data)}}.
