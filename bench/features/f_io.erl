-module(f_io).
-export([lines/0]).

-spec lines() -> [{string(), fun(() -> fun(() -> term()))}].
lines() ->
    [{"read 10,000 lines with io:get_line", fun() -> by_lines(10000, [], fun(F) -> io:get_line(F, "") end) end},
     {"read 10,000 lines", fun() -> by_lines(10000, [], fun file:read_line/1) end},
     {"read 20,000 lines as binaries, with read_ahead",
      fun() -> by_lines(20000, [binary, read_ahead], fun file:read_line/1) end},
     {"read 20,000 lines, raw", fun() -> by_lines(20000, [raw, binary], fun file:read_line/1) end},
     {"read 200,000 lines, raw with read_ahead",
      fun() -> by_lines(200000, [raw, binary, read_ahead], fun file:read_line/1) end},
     {"write 10,000 lines, raw", fun write_lines/0},
     {"read a small file 5,000 times", fun() -> on_small_file(5000, fun file:read_file/1) end},
     {"read a file's information 5,000 times", fun() -> on_small_file(5000, fun file:read_file_info/1) end},
     {"write and delete a small file 1,000 times", fun() -> on_small_file(1000, fun replace/1) end},
     {"print 100,000 lines", fun() -> print(fun(N) -> io:format("line ~b of ~s~n", [N, "many"]) end) end},
     {"print 100,000 binaries", fun() -> print(fun(_) -> io:put_chars(~"a line of text\n") end) end}].

-spec by_lines(pos_integer(), [atom()], fun((file:io_device()) -> term())) -> fun(() -> term()).
by_lines(Count, Modes, Read) ->
    ok = file:write_file("lines.txt", [line(N) || N <- lists:seq(1, Count)]),
    fun() ->
        {ok, File} = file:open("lines.txt", [read | Modes]),
        Lines = count_lines(File, Read, 0),
        ok = file:close(File),
        Lines
    end.

-spec count_lines(file:io_device(), fun((file:io_device()) -> term()), non_neg_integer()) -> non_neg_integer().
count_lines(File, Read, Count) ->
    case Read(File) of
        eof -> Count;
        _Line -> count_lines(File, Read, Count + 1)
    end.

-spec write_lines() -> fun(() -> term()).
write_lines() ->
    Lines = [line(N) || N <- lists:seq(1, 10000)],
    fun() ->
        {ok, File} = file:open("written.txt", [write, raw]),
        [ok = file:write(File, Line) || Line <- Lines],
        file:close(File)
    end.

-spec on_small_file(pos_integer(), fun((string()) -> {ok, term()})) -> fun(() -> term()).
on_small_file(Times, Operation) ->
    ok = file:write_file("small.txt", line(1)),
    fun() -> lists:foreach(fun(_) -> {ok, _} = Operation("small.txt") end, lists:seq(1, Times)) end.

-spec replace(string()) -> {ok, ok}.
replace(Name) ->
    ok = file:delete(Name),
    {ok, file:write_file(Name, line(1))}.

-spec print(fun((pos_integer()) -> ok)) -> fun(() -> term()).
print(Print) ->
    fun() -> lists:foreach(Print, lists:seq(1, 100000)) end.

-spec line(pos_integer()) -> binary().
line(N) ->
    <<"line ", (integer_to_binary(N))/binary, " of a file that is read from its start to its end\n">>.
