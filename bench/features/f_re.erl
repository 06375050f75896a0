-module(f_re).
-export([lines/0]).

-define(ENTRY, <<"10.0.0.7 - ada [12/Mar/2026:10:15:32] \"GET /docs/index.html HTTP/1.1\" 200 5120\n">>).
-define(FIELDS, "^(\\S+) - (\\w+) \\[([^]]+)\\] \"(\\w+) (\\S+)[^\"]*\" (\\d+) (\\d+)").

-type run() :: fun(() -> term()).

-spec lines() -> [{string(), fun(() -> run())}].
lines() ->
    [{"compile a pattern", fun compile/0},
     {"match a line with a compiled pattern",
      fun() -> run(50000, ?ENTRY, compiled(?FIELDS, []), [{capture, all, binary}]) end},
     {"match a string with a pattern as text", fun() -> run(40000, "hello, world", "w(or)?ld$", []) end},
     {"match a line of Unicode", fun() -> run(100000, ?ENTRY, compiled("\\d+$", [unicode]), [{capture, none}]) end},
     {"replace and split a line", fun replace_and_split/0},
     {"take tokens from 400 KB", fun tokens/0},
     {"search 100 KB in vain", fun() -> run(1000, log(1250), compiled("docs/\\d", []), []) end},
     {"search 8 MB in vain", fun() -> run(1, log(100000), compiled("[a-z]+@[a-z]+", []), []) end},
     {"find all words in 1 MB", fun() -> run(1, log(12500), "\\w+", [global]) end},
     {"backtrack", fun() -> run(1, "aaaaaaaaaaaaaaaaaaaaab", "^(a+)+$", []) end}].

-spec log(pos_integer()) -> binary().
log(Lines) -> binary:copy(?ENTRY, Lines).

-spec compiled(string(), re:compile_options()) -> re:mp().
compiled(Source, Options) ->
    {ok, Pattern} = re:compile(Source, Options),
    Pattern.

-spec run(pos_integer(), iodata(), iodata() | re:mp(), re:options()) -> run().
run(Times, Subject, Pattern, Options) ->
    fun() ->
        case repeat(Times, fun(_) -> re:run(Subject, Pattern, Options) end) of
            {match, Found} -> length(Found);
            Other -> Other
        end
    end.

-spec compile() -> run().
compile() -> fun() -> repeat(10000, fun(N) -> element(1, re:compile([?FIELDS, integer_to_list(N)])) end) end.

-spec replace_and_split() -> run().
replace_and_split() ->
    Once = fun(_) -> re:split(re:replace(?ENTRY, "\\d+", "<&>", [global]), " +") end,
    fun() -> repeat(3000, Once) end.

-spec tokens() -> run().
tokens() ->
    {Text, Token} = {log(5000), compiled("\\w+|\\s+|.", [])},
    fun() -> count_tokens(Text, Token, 0, 0) end.

-spec count_tokens(binary(), re:mp(), non_neg_integer(), non_neg_integer()) -> non_neg_integer().
count_tokens(Text, Token, Offset, Count) ->
    case re:run(Text, Token, [anchored, {offset, Offset}]) of
        {match, [{_, Size}]} -> count_tokens(Text, Token, Offset + Size, Count + 1);
        nomatch -> Count
    end.

-spec repeat(pos_integer(), fun((pos_integer()) -> Result)) -> Result.
repeat(1, Once) -> Once(1);
repeat(Times, Once) ->
    Once(Times),
    repeat(Times - 1, Once).
