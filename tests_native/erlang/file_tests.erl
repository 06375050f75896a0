%% Files, directories and their names. It works in a directory of its own below the current one.
-module(file_tests).
-export([main/1]).

-include_lib("kernel/include/file.hrl").

main(_) ->
    {ok, Start} = file:get_cwd(),
    Scratch = "file_tests." ++ integer_to_list(erlang:system_time()),
    ok = file:make_dir(Scratch),
    ok = file:set_cwd(Scratch),
    try
        [begin ok = Test(), io:format("~s: ok~n", [Name]) end
         || {Name, Test} <- [{"whole files", fun whole_files/0}, {"modes", fun modes/0},
                             {"positions", fun positions/0}, {"large reads", fun large_reads/0},
                             {"buffered access", fun buffered/0}, {"indirect reads", fun indirect/0},
                             {"closed files", fun closed/0}, {"directories", fun directories/0},
                             {"links", fun links/0}, {"information", fun information/0},
                             {"names", fun names/0}, {"the library", fun library/0}]]
    after
        ok = file:set_cwd(Start),
        ok = file:del_dir_r(Scratch)
    end.

whole_files() ->
    %% A read leaves nothing behind that upsets the next long comparison.
    Nested = [[[lists:seq(1, 3)]], [self()]],
    Copy = binary_to_term(term_to_binary(Nested)),
    ok = prim_file:write_file("compared", "text"),
    {ok, _} = prim_file:read_file("compared"),
    true = Nested =:= Copy,
    ok = file:delete("compared"),
    ok = file:write_file("a", [<<"one">>, $\s, ["two"]]),
    {ok, <<"one two">>} = file:read_file("a"),
    ok = file:write_file("empty", []),
    {ok, <<>>} = file:read_file("empty"),
    {error, enoent} = file:read_file("missing"),
    {error, enoent} = file:read_file(""),
    {error, eisdir} = file:read_file("."),
    {error, enotdir} = file:read_file("a/b"),
    {error, badarg} = file:write_file("a", [256]),
    {ok, 7} = file:copy("a", "copy"),
    ok = file:rename("copy", "moved"),
    ok = file:delete("moved"),
    {error, enoent} = file:delete("moved"),
    ok.

modes() ->
    ok = file:write_file("m", "abc"),
    ok = file:write_file("m", "d", [append]),
    {ok, <<"abcd">>} = file:read_file("m"),
    with_file("m", [read, write], fun(File) -> ok = file:write(File, "X") end),
    {ok, <<"Xbcd">>} = file:read_file("m"),
    with_file("m", [read], fun(File) -> {error, _} = file:write(File, "Y") end),
    with_file("m", [write], fun(File) -> {error, ebadf} = file:read(File, 1) end),
    {ok, <<>>} = file:read_file("m"),
    {error, eexist} = file:open("m", [exclusive]),
    {error, eisdir} = file:open(".", [read]),
    {error, enotdir} = file:open("m", [read, directory]),
    with_file("m", [write], fun(File) ->
                                    ok = file:write(File, "kept"),
                                    ok = file:sync(File),
                                    ok = file:datasync(File),
                                    ok = file:advise(File, 0, 0, sequential),
                                    {error, einval} = file:advise(File, 0, 0, unheard_of)
                            end).

positions() ->
    with_file("p", [read, write], fun(File) ->
        ok = file:write(File, "0123456789"),
        {ok, 7} = file:position(File, {eof, -3}),
        {ok, <<"78">>} = file:read(File, 2),
        {ok, <<"9">>} = file:read(File, 2),
        eof = file:read(File, 2),
        {error, einval} = file:position(File, -1),
        ok = file:pwrite(File, [{1, "a"}, {12, "z"}]),
        {ok, [<<"0a2">>, <<0, "z">>, eof]} = file:pread(File, [{0, 3}, {11, 5}, {13, 1}]),
        {error, einval} = file:pread(File, -1, 1),
        {ok, 4} = file:position(File, 4),
        ok = file:truncate(File),
        {ok, 4} = file:position(File, eof)
    end).

large_reads() ->
    Block = << <<N:32>> || N <- lists:seq(1, 1000) >>,
    Large = binary:copy(Block, 800),
    ok = file:write_file("large", [Block, "x", Large, Block]),
    Whole = <<Block/binary, "x", Large/binary, Block/binary>>,
    {ok, Whole} = file:read_file("large"),
    with_file("large", [read], fun(File) ->
                                       {ok, Large} = file:pread(File, 4001, byte_size(Large)),
                                       {ok, Whole} = file:read(File, 50_000_000)
                               end).

buffered() ->
    Long = binary:copy(<<"x">>, 1000),
    with_file("lines", [write, delayed_write],
              fun(File) -> [ok = file:write(File, Text) || Text <- ["one\r\n", Long, "\n", "last"]] end),
    with_file("lines", [read, {read_ahead, 300}], fun(File) ->
        {ok, <<"one\n">>} = file:read_line(File),
        {ok, 5} = file:position(File, cur),
        {ok, <<Long:1000/binary, "\n">>} = file:read_line(File),
        {ok, <<"la">>} = file:read(File, 2),
        {ok, <<"st">>} = file:read_line(File),
        eof = file:read_line(File)
    end),
    %% Lines that are shorter and longer than the buffer, which so both moves its bytes and grows.
    Lines = [<<(binary:copy(<<Size>>, Size * Size rem 997))/binary, "\n">> || Size <- lists:seq(32, 255)],
    ok = file:write_file("lines", Lines),
    with_file("lines", [read, {read_ahead, 300}],
              fun(File) -> [{ok, Line} = file:read_line(File) || Line <- Lines], eof = file:read_line(File) end).

indirect() ->
    ok = file:write_file("i", <<3:32, 16:32, 3:32, 99:32, "abc">>),
    with_file("i", [read], fun(File) ->
                                   {ok, {3, 16, <<"abc">>}} = file:ipread_s32bu_p32bu(File, 0, infinity),
                                   {ok, {3, 99, eof}} = file:ipread_s32bu_p32bu(File, 8, 3),
                                   eof = file:ipread_s32bu_p32bu(File, 0, 2),
                                   eof = file:ipread_s32bu_p32bu(File, 15, 3)
                           end).

closed() ->
    {ok, File} = file:open("c", [raw, read, write]),
    ok = file:close(File),
    [{error, einval}] = lists:usort([file:close(File), file:read(File, 1), file:write(File, "a"),
                                     file:position(File, 0), file:sync(File), file:truncate(File)]),
    %% More than a process may have open, unless each is closed when its owner ends.
    lists:foreach(fun(_) ->
                          {_, Monitor} = spawn_monitor(fun() -> {ok, _} = file:open("c", [raw]) end),
                          receive {'DOWN', Monitor, _, _, Reason} -> normal = Reason end
                  end, lists:seq(1, 1100)).

directories() ->
    ok = filelib:ensure_path("d/inner"),
    ok = file:write_file("d/file", ""),
    {error, eexist} = file:make_dir("d"),
    {ok, Names} = file:list_dir("d"),
    ["file", "inner"] = lists:sort(Names),
    {error, enotdir} = file:list_dir("d/file"),
    {error, eexist} = file:del_dir("d"),
    {error, eperm} = file:delete("d"),
    {error, enotdir} = file:set_cwd("d/file"),
    ok = file:set_cwd("d"),
    {ok, Here} = file:get_cwd(),
    "d" = filename:basename(Here),
    [{error, enoent} = file:Use("") || Use <- [make_dir, del_dir, delete, list_dir, set_cwd, read_link]],
    {error, enoent} = file:rename("", "../moved"),
    ok = file:set_cwd(".."),
    {ok, Parent} = file:get_cwd(),
    Parent = filename:dirname(Here),
    file:del_dir("d/inner").

links() ->
    ok = file:write_file("target", "t"),
    ok = file:make_symlink("target", "soft"),
    {ok, "target"} = file:read_link("soft"),
    {error, einval} = file:read_link("target"),
    {ok, #file_info{type = symlink}} = file:read_link_info("soft"),
    {ok, #file_info{type = regular}} = file:read_file_info("soft"),
    ok = file:make_link("target", "hard"),
    {ok, #file_info{links = 2}} = file:read_file_info("hard"),
    ok.

information() ->
    ok = file:write_file("info", "12345"),
    ok = file:write_file_info("info", #file_info{atime = 1_000_000_000, mtime = 1_500_000_000}, [{time, posix}]),
    {ok, #file_info{size = 5, access = read_write, mtime = {{2017, 7, 14}, {2, 40, 0}}}} =
        file:read_file_info("info", [{time, universal}]),
    {error, enoent} = file:change_mode("missing", 8#600),
    with_file("info", [read], fun(File) -> {ok, #file_info{size = 5}} = file:read_file_info(File) end).

names() ->
    ok = file:make_dir("n"),
    ok = file:write_file([n, "/", ["é ", [16#4E16]]], "deep"),
    {ok, [[$é, $\s, 16#4E16]]} = file:list_dir("n"),
    {ok, <<"deep">>} = file:read_file(<<"n/é "/utf8, 16#4E16/utf8>>),
    [{error, badarg}] = lists:usort([file:read_file(Name) || Name <- ["a\0b", <<"a\0">>, [16#D800], 42]]),
    {error, badarg} = prim_file:make_dir(atom),
    ok.

library() ->
    {ok, Start} = file:get_cwd(),
    Ebin = filename:dirname(code:which(lists)),
    {ok, <<"FOR1", _/binary>> = Beam} = file:read_file(code:which(lists)),
    [_] = filelib:wildcard("stdlib.a?p", Ebin),
    {error, enoent} = file:read_file(filename:join(Ebin, "missing")),
    ok = file:set_cwd(Ebin),
    {ok, Ebin} = file:get_cwd(),
    with_file("../ebin/./lists.beam", [read], fun(File) ->
                                                      {ok, 8} = file:position(File, 8),
                                                      {ok, <<"BEAM">>} = file:read(File, 4),
                                                      {ok, Size} = file:position(File, eof),
                                                      Size = byte_size(Beam)
                                              end),
    file:set_cwd(Start).

with_file(Name, Modes, Use) ->
    {ok, File} = file:open(Name, [raw, binary | Modes]),
    _ = Use(File),
    ok = file:close(File).
