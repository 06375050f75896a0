%% The I/O protocol on the standard streams, and through a group leader of our own.
-module(io_protocol_tests).
-export([main/1]).

main(_) ->
    [begin ok = Test(), io:format("~s: ok~n", [Name]) end
     || {Name, Test} <- [{"options", fun options/0}, {"input", fun input/0}, {"leader", fun leader/0},
                         {"ansi", fun ansi/0}, {"system", fun system/0}]].

options() ->
    #{binary := false, terminal := false, stdin := false, stdout := false} = maps:from_list(io:getopts()),
    {error, enotsup} = io:columns(),
    {error, enotsup} = io:rows(standard_error),
    {error, enotsup} = io:setopts([unheard_of]),
    {error, enotsup} = shell:start_interactive({noshell, raw}),
    ok = io:setopts([{encoding, unicode}]),
    ok = io:put_chars(standard_error, ""),
    ok = io:put_chars(user, [16#3BB, $\n]).

input() ->
    {ok, {term, [1, 2]}} = io:read("term> "),
    {ok, [12, "word"]} = io:fread("numbers> ", "~d ~s"),
    "ends in CRLF\n" = io:get_line(line),
    [16#4E16, $x] = io:get_chars("", 2),
    ok = io:setopts([binary]),
    ~"no end" = io:get_line(""),
    eof = io:get_line(""),
    ok.

leader() ->
    Leader = spawn_link(fun() -> serve([]) end),
    {_, Monitor} = spawn_monitor(fun() ->
        group_leader(Leader, self()),
        io:format("~w", [inherited]),
        exit({io:get_line("again? "), io:columns()})
    end),
    receive {'DOWN', Monitor, _, _, Reason} -> {"again? inherited", {ok, 33}} = Reason end,
    ok.

serve(Written) ->
    receive
        {io_request, From, Tag, Request} ->
            {Reply, More} = answer(Request, Written),
            From ! {io_reply, Tag, Reply},
            serve(Written ++ More)
    end.

answer({put_chars, unicode, Module, Function, Arguments}, _) -> {ok, lists:flatten(apply(Module, Function, Arguments))};
answer({get_line, unicode, Prompt}, Written) -> {Prompt ++ Written, ""};
answer({get_geometry, columns}, _) -> {33, ""}.

ansi() ->
    false = io_ansi:enabled(),
    ~"plain" = io_ansi:format([red, "plain"]),
    [kcursor_up, ~"x"] = io_ansi:scan("\eOAx"),
    io_ansi:fwrite([bold, "not bold~n"]).

system() ->
    {unix, Name} = os:type(),
    true = is_atom(Name),
    {_, _, _} = os:version(),
    true = abs(os:system_time(second) - erlang:system_time(second)) < 60,
    {Megaseconds, _, _} = os:timestamp(),
    true = Megaseconds > 1700,
    true = os:perf_counter(nanosecond) =< os:perf_counter(nanosecond),
    badarg = try os:set_signal(sigint, handle) catch error:Reason -> Reason end,
    ok.
