%% The file API of js/api/files.ts.
-module(clause_js_files).
-export([read/1, write/3, list/1, make_directory/1, remove/1, rename/2, status/1]).

-include_lib("kernel/include/file.hrl").

-type failure() :: {error, file:posix() | badarg}.

-spec read(binary()) -> {ok, binary()} | failure().
read(Path) ->
    file:read_file(Path, [raw]).

-spec write(binary(), binary(), write | append) -> ok | failure().
write(Path, Data, Mode) ->
    maybe
        ok ?= filelib:ensure_dir(Path),
        {ok, File} ?= file:open(Path, [Mode, raw]),
        try
            maybe
                ok ?= file:write(File, Data),
                file:sync(File)
            end
        after
            file:close(File)
        end
    end.

-spec list(binary()) -> {ok, [file:filename_all()]} | failure().
list(Path) ->
    file:list_dir_all(Path).

-spec make_directory(binary()) -> ok | failure().
make_directory(Path) ->
    filelib:ensure_path(Path).

-spec remove(binary()) -> ok | failure().
remove(Path) ->
    file:del_dir_r(Path).

-spec rename(binary(), binary()) -> ok | failure().
rename(From, To) ->
    file:rename(From, To).

-spec status(binary()) -> {ok, {atom(), non_neg_integer(), integer()}} | failure().
status(Path) ->
    maybe
        {ok, #file_info{type = Type, size = Size, mtime = Time}} ?= file:read_file_info(Path, [raw, {time, posix}]),
        {ok, {Type, Size, Time}}
    end.
