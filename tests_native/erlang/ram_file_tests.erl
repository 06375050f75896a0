%% Files that are opened with the option `ram`.
-module(ram_file_tests).
-export([main/1]).

main(_) ->
    reading(),
    writing(),
    modes(),
    limits().

reading() ->
    {ok, File} = file:open(["hello", <<" world\n">>, "second"], [ram]),
    show([file:read(File, 5), file:read(File, 0), file:position(File, cur), file:pread(File, 6, 5),
          file:position(File, cur), file:pread(File, [{0, 1}, {16, 10}, {18, 1}]), file:pread(File, 99, 1),
          file:position(File, {eof, -6}), file:read(File, 100), file:read(File, 1), file:read(File, 0),
          ram_file:get_size(File), ram_file:get_file(File)]),
    show([file:close(File), file:read(File, 1), file:write(File, "x"), file:close(File)]).

writing() ->
    {ok, File} = file:open(<<"abc">>, [ram, read, write, binary]),
    show([file:write(File, "X"), file:position(File, 6), ram_file:get_size(File), file:read(File, 1),
          file:write(File, [<<"Y">>, $Z]), ram_file:get_file(File), file:pwrite(File, 10, "!"),
          file:position(File, cur), file:pwrite(File, [{1, "1"}, {2, <<"2">>}]), ram_file:get_file(File)]),
    show([file:position(File, 2), file:truncate(File), ram_file:get_file(File), file:position(File, 5),
          file:truncate(File), ram_file:get_file(File), file:pread(File, 7, 1), ram_file:get_size(File),
          file:pwrite(File, 9, ""), ram_file:get_size(File), file:sync(File), file:datasync(File),
          file:advise(File, 0, 1, normal), file:allocate(File, 0, 20), ram_file:get_size(File)]),
    {ok, Source} = file:open("copied", [ram]),
    show([file:copy(Source, File), ram_file:get_file(File)]).

modes() ->
    {ok, Reader} = file:open("abc", [ram, read]),
    show([file:write(Reader, "x"), file:pwrite(Reader, 0, "x"), file:pwrite(Reader, [{0, "x"}]),
          file:truncate(Reader), file:position(Reader, 9), file:read(Reader, 1), ram_file:get_size(Reader),
          file:allocate(Reader, 0, 5)]),
    {ok, Writer} = file:open("abc", [ram, write]),
    show([file:read(Writer, 1), file:pread(Writer, 0, 1), ram_file:get_file(Writer)]),
    show([file:open("", [ram, append]), file:open([atom], [ram]), file:open([256], [ram])]).

limits() ->
    {ok, File} = file:open("abc", [ram, read, write]),
    show([file:position(File, -1), file:position(File, {cur, -1}), file:position(File, 1 bsl 31),
          file:pread(File, -1, 1), file:pwrite(File, -1, "x"), file:write(File, [atom]),
          file:read(File, (1 bsl 31) - 1),
          file:position(File, cur), file:allocate(File, 0, 0), file:allocate(File, -1, -1)]).

show(Results) -> io:format("~0p~n", [Results]).
