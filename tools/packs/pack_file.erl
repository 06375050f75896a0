%% Writes packs in the format of wasm_glue/web/assets/packs.hpp.
-module(pack_file).
-export([packs/1, block/1]).
-import(compact_coding, [number/1, text/1]).

-type file() :: {Path :: binary(), Contents :: binary(), Lacking :: non_neg_integer()}.

%% The first begins with the directory of them all.
-spec packs([{Name :: atom(), BlockBytes :: pos_integer(), [file()]}, ...]) -> [iodata()].
packs(Packs) ->
    {Entries, [First | Others]} = lists:unzip([pack(Name, Limit, Files) || {Name, Limit, Files} <- Packs]),
    [[number(erlang:crc32(Entries)), number(iolist_size(Entries)), text(deflate(Entries)), First] | Others].

-spec pack(atom(), pos_integer(), [file()]) -> {DirectoryEntry :: iodata(), iodata()}.
pack(Name, Limit, Files) ->
    {Entries, Blocks} = lists:unzip([block(Group) || Group <- groups(Files, Limit, 0, [])]),
    {[text(<<(atom_to_binary(Name))/binary, ".pack">>), number(erlang:crc32(Blocks)), number(length(Blocks)), Entries],
     Blocks}.

-spec groups([file()], pos_integer(), non_neg_integer(), [file()]) -> [[file()]].
groups([{_, Contents, _} = File | Files], Limit, Size, Group) when Size < Limit ->
    groups(Files, Limit, Size + byte_size(Contents), [File | Group]);
groups(Files, Limit, _Size, Group) ->
    [lists:reverse(Group) | case Files of [] -> []; _ -> groups(Files, Limit, 0, []) end].

-spec block([file()]) -> {DirectoryEntry :: iodata(), binary()}.
block(Files) ->
    Columns = beam_columns:columns([Contents || {_, Contents, _} <- Files]),
    Parts = [[number(byte_size(Column)) || Column <- Columns] | Columns],
    Packed = deflate(Parts),
    {[number(byte_size(Packed)), number(iolist_size(Parts)), number(length(Files))
      | [[text(Path), number(byte_size(Contents)), number(Lacking)] || {Path, Contents, Lacking} <- Files]],
     Packed}.

%% libdeflate's best is a twentieth smaller than zlib's.
-spec deflate(iodata()) -> binary().
deflate(Data) ->
    Input = "deflating." ++ os:getpid(),
    ok = file:write_file(Input, Data),
    Program = filename:join(os:getenv("CLAUSE_CACHE"), "libdeflate/bin/libdeflate-gzip"),
    Gzip = output_of(open_port({spawn_executable, Program}, [{args, ["-12", "-c", Input]}, binary, exit_status]), <<>>),
    ok = file:delete(Input),
    <<16#1F, 16#8B, 8, 0, _:6/binary, Deflated:(byte_size(Gzip) - 18)/binary, _CrcAndSize:8/binary>> = Gzip,
    Deflated.

-spec output_of(port(), binary()) -> binary().
output_of(Port, Output) ->
    receive
        {Port, {data, More}} -> output_of(Port, <<Output/binary, More/binary>>);
        {Port, {exit_status, Status}} -> 0 = Status, Output
    end.
