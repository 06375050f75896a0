%% Where compiled applications are kept. The home of one is named as it, and has its folders beside ebin/, so that
%% code:priv_dir/1 and -include_lib work.
-module(clause_home).
-export([top/1, make/2, write/2, write/3]).

-include_lib("kernel/include/file.hrl").

%% The folder for the homes of a project's applications: in the project, unless that is read-only.
-spec top(file:filename()) -> file:filename().
top(Root) ->
    Inside = filename:join([Root, "_build", "clause"]),
    case filelib:ensure_path(Inside) =:= ok andalso file:read_file_info(Inside) of
        {ok, #file_info{access = read_write}} -> Inside;
        _ -> outside(Root, Inside)
    end.

-spec outside(file:filename(), file:filename()) -> file:filename().
outside(Root, Inside) ->
    os:getenv("XDG_CACHE_HOME", os:getenv("HOME", "")) =:= "" andalso
        clause_failure:fail("cannot write ~ts; set XDG_CACHE_HOME to a directory for the compiled code", [Inside]),
    Key = binary_to_list(binary:encode_hex(erlang:md5(term_to_binary(Root)), lowercase)),
    filename:join([filename:basedir(user_cache, "clause"), "projects", Key]).

-spec make(Home :: file:filename(), Sources :: file:filename()) -> ok.
make(Home, Directory) ->
    clause_failure:check("write", Home, filelib:ensure_path(filename:join(Home, "ebin"))),
    lists:foreach(fun(Folder) -> mirror(filename:join(Directory, Folder), filename:join(Home, Folder)) end,
                  ["priv", "include", "src"]).

%% By a relative link, as WASI allows no other, or by a copy where the file system has no links.
-spec mirror(file:filename(), file:filename()) -> ok.
mirror(Original, Mirror) ->
    Target = filename:join(steps(filename:split(Original), filename:split(filename:dirname(Mirror)))),
    IsLinked = fun() -> file:read_link(Mirror) =:= {ok, Target} andalso filelib:is_dir(Mirror) end,
    maybe
        false ?= IsLinked(),
        _ = file:del_dir_r(Mirror),
        true ?= filelib:is_dir(Original),
        _ = file:make_symlink(Target, Mirror),
        false ?= IsLinked(),
        _ = file:delete(Mirror),
        [copy(filename:join(Original, File), filename:join(Mirror, File))
         || File <- ["." | filelib:wildcard("**", Original)]]
    end,
    ok.

-spec steps([string()], [string()]) -> [string()].
steps([Same | Target], [Same | From]) -> steps(Target, From);
steps(Target, From) -> [".." || _ <- From] ++ Target.

-spec copy(file:filename(), file:filename()) -> ok.
copy(From, To) ->
    case filelib:is_dir(From) of
        true -> clause_failure:check("write", To, filelib:ensure_dir(filename:join(To, "file")));
        false -> write(To, clause_source:read(From))
    end.

-spec write(file:filename(), iodata()) -> ok.
write(File, Contents) -> write(File, Contents, fun(_) -> ok end).

%% Whoever reads the file finds the old one or all of the new. `Finish` may change it before it gets its name.
-spec write(file:filename(), iodata(), fun((file:filename()) -> ok | {error, term()})) -> ok.
write(File, Contents, Finish) ->
    Partial = lists:concat([File, ".", os:getpid(), ".", os:system_time(), ".partial"]),
    Outcome = maybe
                  ok ?= file:write_file(Partial, Contents),
                  ok ?= Finish(Partial),
                  file:rename(Partial, File)
              end,
    Outcome =:= ok orelse file:delete(Partial),
    clause_failure:check("write", File, Outcome).
