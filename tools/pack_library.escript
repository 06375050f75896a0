#!/usr/bin/env escript
%%! +S 1 +sbwt none
%% Packs the libraries of the OTP that runs this script, and Clause's own modules, into the archive that
%% core/library/archive.hpp describes. The same inputs always give the same bytes.
-module(pack_library).
-export([main/1]).

-define(APPLICATIONS, [erts, kernel, stdlib, compiler, syntax_tools, parsetools, eunit, mnesia, crypto, asn1,
                       public_key, ssl, inets, xmerl, sasl, runtime_tools]).
-define(BOOT_FILES, ["start.boot", "start_clean.boot", "no_dot_erlang.boot"]).
%% Large, and among the first that OTP loads, although booting does not call them.
-define(DEFERRED_MODULES, [erl_eval, erl_lint, erl_parse]).
%% What the loader reads, and Attr for module_info(attributes).
-define(KEPT_CHUNKS, ["AtU8", "Code", "StrT", "ImpT", "ExpT", "FunT", "LitT", "Meta", "Recs", "Line", "Type",
                      "Attr"]).
-define(HEADER_BYTES, 8).
-define(RECORD_BYTES, 20).
-define(RAW_DEFLATE_WINDOW, -15).

-type source() :: {PathInArchive :: string(), file:filename()}.
-type packed() :: {PathInArchive :: binary(), Data :: binary(), Size :: non_neg_integer()}.

-spec main([string()]) -> ok.
main(["--uncompressed", ModuleList, Output | OwnFiles]) ->
    pack(Output, OwnFiles, beam_names(ModuleList));
main([[First | _] = Output | OwnFiles]) when First =/= $- ->
    pack(Output, OwnFiles, []);
main(_) ->
    io:put_chars(standard_error, "Usage: pack_library.escript [--uncompressed MODULE_LIST] OUTPUT [FILE...]\n"
                                 "Each FILE goes into lib/clause/ebin.\n"),
    halt(2).

-spec pack(file:filename(), [file:filename()], [string()]) -> ok.
pack(Output, OwnFiles, Uncompressed) ->
    Sources = otp_sources() ++ [{"lib/clause/ebin/" ++ filename:basename(File), File} || File <- OwnFiles],
    Files = lists:ukeysort(1, [pack_file(Source, Uncompressed) || Source <- Sources]),
    ok = file:write_file(Output, archive(Files)).

-spec beam_names(file:filename()) -> [string()].
beam_names(ModuleList) ->
    Lines = string:lexemes(binary_to_list(read(ModuleList)), "\n"),
    [Module ++ ".beam" || Line <- Lines, hd(Line) =/= $#, Module <- string:lexemes(Line, " ")].

-spec otp_sources() -> [source()].
otp_sources() ->
    Root = code:root_dir(),
    Paths = ["bin/" ++ Name || Name <- ?BOOT_FILES] ++
            [Path || Application <- ?APPLICATIONS, Path <- application_paths(Root, Application)],
    [{Path, filename:join(Root, Path)} || Path <- Paths].

-spec application_paths(file:filename(), atom()) -> [string(), ...].
application_paths(Root, Application) ->
    Folder = "lib/" ++ atom_to_list(Application) ++ "-*",
    [_ | _] = filelib:wildcard(Folder ++ "/ebin/*.{beam,app}", Root) ++
              filelib:wildcard(Folder ++ "/include/*.hrl", Root).

-spec pack_file(source(), [string()]) -> packed().
pack_file({Path, File}, Uncompressed) ->
    Contents = case filename:extension(File) of
                   ".beam" -> strip(read(File), kept_chunks(Path));
                   ".boot" -> trim_boot_script(read(File));
                   _ -> read(File)
               end,
    Data = case lists:member(filename:basename(Path), Uncompressed) of
               true -> Contents;
               false -> deflate_if_smaller(Contents)
           end,
    {unicode:characters_to_binary(Path), Data, byte_size(Contents)}.

%% What follows kernel_load_completed is loaded on first use, except in embedded mode.
-spec trim_boot_script(binary()) -> binary().
trim_boot_script(Boot) ->
    {script, Name, Commands} = binary_to_term(Boot),
    Trim = fun({primLoad, Modules}) -> [{primLoad, Modules -- ?DEFERRED_MODULES}];
              ({kernel_load_completed} = Mark) -> [Mark, {primLoad, ?DEFERRED_MODULES}];
              (Command) -> [Command]
           end,
    term_to_binary({script, Name, lists:flatmap(Trim, Commands)}, [deterministic]).

%% OTP preloads its modules without lines, so that stack traces show none for them.
-spec kept_chunks(string()) -> [string()].
kept_chunks("lib/erts-" ++ _) -> ?KEPT_CHUNKS -- ["Line"];
kept_chunks(_Path) -> ?KEPT_CHUNKS.

%% beam_lib:strip/1 would drop Attr and gzip the result.
-spec strip(binary(), [string()]) -> binary().
strip(Beam, Kept) ->
    {ok, _Module, Chunks} = beam_lib:all_chunks(Beam),
    {ok, Stripped} = beam_lib:build_module([Chunk || {Id, _} = Chunk <- Chunks, lists:member(Id, Kept)]),
    Stripped.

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
    PathsOffset = ?HEADER_BYTES + length(Files) * ?RECORD_BYTES,
    {Records, _End} = lists:mapfoldl(fun index_record/2, {PathsOffset, PathsOffset + iolist_size(Paths)}, Files),
    [<<"CLP1", (length(Files)):32/little>>, Records, Paths, Data].

-spec index_record(packed(), Offsets) -> {binary(), Offsets}
    when Offsets :: {non_neg_integer(), non_neg_integer()}.
index_record({Path, Data, Size}, {PathOffset, DataOffset}) ->
    Fields = [PathOffset, byte_size(Path), DataOffset, byte_size(Data), Size],
    {<< <<Field:32/little>> || Field <- Fields >>, {PathOffset + byte_size(Path), DataOffset + byte_size(Data)}}.

-spec read(file:filename()) -> binary().
read(File) ->
    case file:read_file(File) of
        {ok, Contents} -> Contents;
        {error, Reason} -> error({cannot_read, File, Reason})
    end.
