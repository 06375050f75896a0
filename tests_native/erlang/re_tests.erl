%% Regular expressions. The hash is over what generated patterns, options and subjects give.
-module(re_tests).
-export([main/1]).

main(_) ->
    compiled(),
    limits(),
    bad_arguments(),
    Words = binary:copy(<<"één twee "/utf8>>, 4000),
    {match, Found} = re:run(Words, "\\w+", [unicode, ucp, global, {capture, first, list}]),
    Found = lists:append(lists:duplicate(4000, [["één"], ["twee"]])),
    rand:seed(exsss, 5),
    Outcomes = [re:run(subject(), pattern(2), options()) || _ <- lists:seq(1, 3000)],
    io:format("re: ~b~n", [erlang:phash2(Outcomes)]).

compiled() ->
    {ok, {re_pattern, 3, 0, 0, _} = Pattern} = re:compile("(?<n>a)|(?<n>b)|(?<c>c)", [dupnames]),
    {namelist, [<<"c">>, <<"n">>]} = re:inspect(Pattern, namelist),
    {match, [{1, 1}, {-1, 0}, {1, 1}]} = re:run("xb", Pattern),
    {match, ["", "b"]} = re:run("xb", Pattern, [{capture, all_names, list}]),
    {match, [<<"b">>, <<>>, <<>>]} = re:run("xb", Pattern, [{capture, ["n", unknown, 9], binary}]),
    nomatch = re:run("xb", Pattern, [anchored]),
    {error, {"missing closing parenthesis", 2}} = re:compile("a("),
    {error, {compile, {_, 2}}} = re:run("", "a(", [report_errors]),
    {ok, Exported} = re:compile("å", [export, unicode, caseless]),
    match = re:run("Å", re:import(Exported), [{capture, none}]).

limits() ->
    Run = fun(Options) -> re:run("aaaaaaaaaaaaaz", "(a+)*z", Options) end,
    {error, match_limit} = Run([{match_limit, 3}, report_errors]),
    {error, match_limit_recursion} = Run([{match_limit_recursion, 2}, report_errors, global]),
    nomatch = Run([{match_limit, 3}]).

bad_arguments() ->
    {ok, Pattern} = re:compile("a"),
    [{Arguments, badarg} = {Arguments, try apply(re, Name, Arguments) catch error:Reason -> Reason end}
     || {Name, Arguments} <-
            [{compile, ["a", [global]]}, {compile, [[300]]}, {run, ["a", "("]}, {run, ["a", Pattern, [caseless]]},
             {run, ["a", "a", [{offset, 2}]]}, {run, [<<255>>, "a", [unicode]]},
             {run, ["a", "a", [{capture, [-1]}]]}, {run, ["a", setelement(5, Pattern, make_ref())]},
             {import, [Pattern]}]].

subject() -> [pick(["a", "b", "å", " ", "\r\n"]) || _ <- lists:seq(2, rand:uniform(7))].

pattern(0) ->
    pick(["a", "b", "å", ".", "", "^", "$", "\\b", "(?=a)", "(?<=b)", "a*", "b*?", "\\s?"]);
pattern(Depth) ->
    [Left, Right] = [pattern(Depth - 1), pattern(Depth - 1)],
    pick([Left, [Left, Right], [Left, "|", Right], ["(", Left, ")", Right], [Left, "(", Right, ")?"]]).

options() ->
    Capture = {capture, pick([all, all, first, all_but_first, none, [2, 0]]), pick([index, index, list, binary])},
    [Capture | [Option || Option <- [global, global, unicode, multiline, notempty, notbol, {newline, crlf}],
                          rand:uniform(3) =:= 1]].

pick(Choices) -> lists:nth(rand:uniform(length(Choices)), Choices).
