%% Regular expressions. The hash is over what generated patterns, options and subjects give.
-module(re_tests).
-export([main/1]).

main(_) ->
    compiled(),
    limits(),
    bad_arguments(),
    error_positions(),
    long_searches(),
    long_lists(),
    invalid_text(),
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
    nomatch = Run([{match_limit, 3}]),
    %% The default limit lies between these two, also for a pattern that is busy.
    {ok, Nested} = re:compile("^(a+)+$|b"),
    [{match, _} = re:run("aaaa", Nested) || _ <- lists:seq(1, 1000)],
    {match, [{21, 1}]} = re:run([lists:duplicate(21, $a), $b], Nested),
    nomatch = re:run([lists:duplicate(22, $a), $b], Nested),
    {error, match_limit} = re:run([lists:duplicate(22, $a), $b], Nested, [report_errors, global]),
    {ok, {re_pattern, 400, _, _, _}} = re:compile([lists:duplicate(400, $(), lists:duplicate(400, $))]).

error_positions() ->
    [{Source, {error, {_, Position}}} = {Source, re:compile(Source, [unicode])}
     || {Source, Position} <- [{"ab)c", 3}, {"a**", 3}, {"[z-a]", 4}, {"(a)\\2", 5}, {"\\y", 2}, {"(?z)", 3},
                               {"[:alpha:]b", 9}, {"\\x{é}", 5}, {"(?<1>a)", 4}, {"\\o", 2}, {"a{2,1}", 5}]].

%% Subjects and matches on both sides of the sizes at which a search changes its way of working.
long_searches() ->
    [begin
         Gap = binary:copy(<<"é"/utf8>>, Size div 2),
         Subject = <<"<", Gap/binary, "key=12", Gap/binary, "key=345>">>,
         [begin
              {match, [{Start, 6}]} = re:run(Subject, "key=\\d+", Options),
              Start = Size + 1,
              {match, [["12"], ["345"]]} = re:run(Subject, "=(\\d+)", [global, {capture, [1], list} | Options]),
              {match, [Subject]} = re:run(Subject, "<(?:[^k]+|k)*>", [anchored, {capture, all, binary} | Options]),
              {match, [{0, 1}]} = re:run(Subject, "<(?=.*345)", Options),
              nomatch = re:run(Subject, "key", [anchored | Options]),
              nomatch = re:run(Subject, "key=7", [global | Options]),
              match = re:run(Subject, ">$", [{capture, none} | Options]),
              nomatch = re:run(Subject, "", [global, {offset, byte_size(Subject) + 1} | Options])
          end || Options <- [[], [unicode]]]
     end || Size <- [0, 4090, 4096, 16378, 40000]],
    %% Few matches are found before one takes many steps.
    Quoted = <<"'a' 'b' '", (binary:copy(<<"c">>, 20000))/binary, "' 'd'">>,
    {match, [[{0, 3}], [{4, 3}], [{8, 20002}], [{20011, 3}]]} =
        re:run(Quoted, "'(?:[^'\\\\]|\\\\.)*'", [global, report_errors]),
    {match, Empty} = re:run(binary:copy(<<"a">>, 40000), "", [global]),
    Empty = [[{Position, 0}] || Position <- lists:seq(0, 40000)].

long_lists() ->
    Padding = lists:duplicate(2000, $\s),
    {match, [{2000, 1}]} = re:run([Padding, 229], [Padding, 229], [extended]),
    {match, ["å"]} = re:run([Padding, 229], [Padding, 229], [extended, unicode, {capture, all, list}]),
    {ok, {re_pattern, 0, 1, _, _}} = re:compile([Padding, 1000], [unicode]),
    [badarg = try re:run(Subject, Pattern, Options) catch error:Reason -> Reason end
     || Bad <- [[Padding, -1], [Padding | tail]], {Subject, Pattern} <- [{Bad, "a"}, {"a", Bad}],
        Options <- [[], [unicode]]].

invalid_text() ->
    {ok, Pattern} = re:compile("a", [unicode]),
    {match, [{1, 1}]} = re:run(<<255, "a">>, Pattern, [{offset, 1}]),
    Long = binary:copy(<<"€"/utf8>>, 400000),
    {match, [{1200000, 1}]} = re:run(<<Long/binary, "a">>, Pattern),
    [badarg = try apply(re, run, Arguments) catch error:Reason -> Reason end
     || Arguments <- [[<<255, "a">>, "a", [unicode, {offset, 1}]], [<<"a", Long/binary, 226>>, Pattern],
                      [Long, Pattern, [{offset, 1}]], [[<<"a", 255>>], Pattern, [global]]]],
    {match, [[{0, 0}], [{1, 0}], [{2, 0}]]} = re:run(<<"å"/utf8>>, "(*UTF)", [global]).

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
