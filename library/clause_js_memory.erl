%% Ends the processes that have filled an embedded system's memory. See wasm_glue/web/memory_limit.cpp.
-module(clause_js_memory).
-export([start/0, adapt_io_request/2]).

%% A process is large if it holds the limit divided by this.
-define(LARGE_SHARE, 4).

-spec start() -> ok.
start() ->
    %% There will be no room for loading them.
    ok = code:ensure_modules_loaded([ets, lists, maps, logger, clause_js_program]),
    {group_leader, Leader} = process_info(whereis(kernel_sup), group_leader),
    _ = spawn_opt(fun() -> loop(attach(Leader)) end, [{priority, max}]),
    ok.

%% An I/O server formats for its clients, and so would be the one to die of a text that is too large. For the
%% system's own servers the client does that. What it cannot format is left for the server to refuse.
-spec adapt_io_request(pid(), term()) -> {false, term()}.
adapt_io_request(Server, {put_chars, unicode, io_lib, Function, Arguments} = Request) ->
    IsShared = Server =:= whereis(user) orelse Server =:= whereis(standard_error) orelse
        clause_js_program:is_leader(Server) orelse clause_js:is_relay(Server),
    try IsShared andalso unicode:characters_to_binary(apply(io_lib, Function, Arguments)) of
        Text when is_binary(Text) -> {false, {put_chars, unicode, Text}};
        _ -> {false, Request}
    catch
        error:_ -> {false, Request}
    end;
adapt_io_request(_Server, Request) ->
    {false, Request}.

-spec loop(pos_integer()) -> no_return().
loop(Limit) ->
    restore_margin(),
    await_shortage(),
    Large = kill_until_restored(large(Limit), 0),
    report(Large + kill_multitude()),
    garbage_collect(),
    loop(Limit).

%% The largest first.
-spec large(pos_integer()) -> [pid()].
large(Limit) ->
    Least = Limit div ?LARGE_SHARE,
    Tables = lists:foldl(fun add_table/2, maps:from_keys(newest_holding(Least), 0), ets:all()),
    Sizes = [{-(Own + InTables), Pid} || Pid := InTables <- Tables, Own <- [footprint(Pid)], is_integer(Own)],
    [Pid || {Negated, Pid} <- lists:sort(Sizes), -Negated >= Least].

-spec add_table(ets:table(), #{pid() => pos_integer()}) -> #{pid() => pos_integer()}.
add_table(Table, Sizes) ->
    case {ets:info(Table, owner), ets:info(Table, memory)} of
        {Owner, Words} when is_integer(Words) ->
            Sizes#{Owner => maps:get(Owner, Sizes, 0) + Words * erlang:system_info(wordsize)};
        _Deleted ->
            Sizes
    end.

%% If it was not the large ones, those that run may be spawning more, and would all run short in turn.
-spec kill_multitude() -> non_neg_integer().
kill_multitude() ->
    case restore_margin() of
        true ->
            0;
        false ->
            kill_newest(kill_runnable())
    end.

-spec kill_newest(non_neg_integer()) -> non_neg_integer().
kill_newest(Count) ->
    clear_run_queue(),
    case not restore_margin() andalso newest_holding(0) of
        [_ | _] = Newest -> kill_newest(kill_until_restored(Newest, Count));
        _ -> Count
    end.

-spec kill_until_restored([pid()], non_neg_integer()) -> non_neg_integer().
kill_until_restored([], Count) ->
    Count;
kill_until_restored([Pid | Rest], Count) ->
    case restore_margin() of
        true ->
            Count;
        false ->
            kill(Pid) =:= queued andalso clear_run_queue(),
            kill_until_restored(Rest, Count + 1)
    end.

%% A process that is in the run queue when it dies keeps its memory until its turn.
-spec clear_run_queue() -> normal.
clear_run_queue() ->
    process_flag(priority, normal),
    erlang:yield(),
    process_flag(priority, max).

%% Through the logger's proxy, as the runtime reports: a handler could keep this process waiting.
-spec report(non_neg_integer()) -> term().
report(0) ->
    ok;
report(Count) ->
    Metadata = #{pid => self(), gl => group_leader(), time => logger:timestamp()},
    {logger_proxy, node()} ! {log, error, "Processes killed to keep within the memory limit: ~w", [Count], Metadata}.

%% Builtins.

-spec attach(pid()) -> pos_integer().
attach(_KernelLeader) ->
    erlang:nif_error(notsup).

-spec kill(pid()) -> queued | gone.
kill(_Pid) ->
    erlang:nif_error(notsup).

-spec kill_runnable() -> non_neg_integer().
kill_runnable() ->
    erlang:nif_error(notsup).

-spec await_shortage() -> ok.
await_shortage() ->
    erlang:nif_error(notsup).

-spec restore_margin() -> boolean().
restore_margin() ->
    erlang:nif_error(notsup).

-spec newest_holding(non_neg_integer()) -> [pid()].
newest_holding(_LeastBytes) ->
    erlang:nif_error(notsup).

-spec footprint(pid()) -> non_neg_integer() | exempt.
footprint(_Pid) ->
    erlang:nif_error(notsup).
