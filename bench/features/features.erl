%% The harness of the feature benchmarks; see ../README.md.
%%
%%     erl -noshell -run features main f_zlib
%%
%% For each line of the module it writes "label TAB best_us TAB checksum" to standard error, as some lines
%% measure standard output.
-module(features).
-export([main/1, repeat/3]).

-define(TIMED_RUNS, 4).

-spec main([string()]) -> no_return().
main([Name]) ->
    [report(Label, Prepare) || {Label, Prepare} <- (list_to_atom(Name)):lines()],
    halt().

%% A fun for a line: it applies Operation to Input that many times, and gives a checksum of the last result.
-spec repeat(pos_integer(), fun((term()) -> term()), term()) -> fun(() -> non_neg_integer()).
repeat(Times, Operation, Input) ->
    fun() -> erlang:phash2(repeat(Times, Operation, Input, none)) end.

-spec repeat(non_neg_integer(), fun((term()) -> term()), term(), term()) -> term().
repeat(0, _, _, Last) -> Last;
repeat(Times, Operation, Input, _) -> repeat(Times - 1, Operation, Input, Operation(Input)).

-spec report(string(), fun(() -> fun(() -> term()))) -> ok.
report(Label, Prepare) ->
    {Pid, Monitor} = spawn_monitor(fun() -> exit({measured, measure(Prepare())}) end),
    receive
        {'DOWN', Monitor, process, Pid, Reason} ->
            {measured, {Best, Result}} = Reason,
            io:format(standard_error, "~ts\t~b\t~b~n", [Label, Best, erlang:phash2(Result)])
    end.

-spec measure(fun(() -> Result)) -> {non_neg_integer(), Result}.
measure(Run) ->
    Result = Run(),
    {lists:min([time(Run, Result) || _ <- lists:seq(1, ?TIMED_RUNS)]), Result}.

-spec time(fun(() -> Result), Result) -> non_neg_integer().
time(Run, Result) ->
    garbage_collect(),
    {Microseconds, Result} = timer:tc(Run),
    Microseconds.
