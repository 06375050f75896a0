%% Two processes that work at once. Prints the best of three times in milliseconds, for each kind of work.
%%
%%     dist/clause +S 2 bench/parallel.erl
-module(parallel).
-export([main/1]).

-spec main([string()]) -> ok.
main(_) ->
    report("computing", fun(_) -> fib(35) end),
    report("reading a table", on_table([], fun ets:lookup/2)),
    report("with read_concurrency", on_table([{read_concurrency, true}], fun ets:lookup/2)),
    report("writing with write_concurrency",
           on_table([{write_concurrency, true}], fun(Table, Key) -> ets:update_counter(Table, Key, 1) end)).

-spec report(string(), fun((1..2) -> term())) -> ok.
report(Label, Work) ->
    Both = fun() ->
        Workers = [spawn_monitor(fun() -> Work(Number) end) || Number <- [1, 2]],
        [receive {'DOWN', Monitor, process, _, normal} -> ok end || {_, Monitor} <- Workers]
    end,
    io:format("~s ~b~n", [Label, lists:min([element(1, timer:tc(Both, millisecond)) || _ <- [1, 2, 3]])]).

-spec on_table([tuple()], fun((ets:table(), integer()) -> term())) -> fun((1..2) -> ok).
on_table(Options, Use) ->
    Table = ets:new(table, [public | Options]),
    ets:insert(Table, [{Key, 0, lists:seq(1, 20)} || Key <- lists:seq(0, 9999)]),
    fun(Number) -> repeat(2_000_000, fun(Round) -> Use(Table, (Round * 7 + Number * 5000) rem 10000) end) end.

-spec repeat(non_neg_integer(), fun((pos_integer()) -> term())) -> ok.
repeat(0, _) -> ok;
repeat(Round, Work) -> Work(Round), repeat(Round - 1, Work).

-spec fib(non_neg_integer()) -> non_neg_integer().
fib(N) when N < 2 -> N;
fib(N) -> fib(N - 1) + fib(N - 2).
