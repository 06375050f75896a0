%% Ends the processes that have filled an embedded system's memory. See wasm_glue/web/memory_limit.cpp.
-module(clause_js_memory).
-export([start/0]).

%% A process is large if it holds the limit divided by this.
-define(LARGE_SHARE, 16).

-spec start() -> ok.
start() ->
    %% There will be no room for loading them.
    ok = code:ensure_modules_loaded([ets, lists, maps, logger]),
    {group_leader, Leader} = process_info(whereis(kernel_sup), group_leader),
    _ = spawn_opt(fun() -> Limit = attach(Leader), restore_margin(), loop(Limit) end, [{priority, max}]),
    ok.

-spec loop(pos_integer()) -> no_return().
loop(Limit) ->
    Claimant = await_shortage(),
    restore_margin() orelse report(kill_until_restored(suspects(Claimant, Limit), [])),
    garbage_collect(),
    loop(Limit).

%% The large ones first. If it is not them, the memory has gone to what the claimant does, or to a multitude.
-spec suspects(pid(), pos_integer()) -> [pid()].
suspects(Claimant, Limit) ->
    Tables = lists:foldl(fun add_table/2, #{}, ets:all()),
    Newest = lists:reverse(processes()),
    Large = [{-Size, Pid} || Pid <- Newest,
                             Own <- [footprint(Pid)], is_integer(Own),
                             Size <- [Own + maps:get(Pid, Tables, 0)], Size >= Limit div ?LARGE_SHARE],
    [Pid || {_, Pid} <- lists:sort(Large)] ++ [Claimant | Newest].

-spec add_table(ets:table(), #{pid() => pos_integer()}) -> #{pid() => pos_integer()}.
add_table(Table, Sizes) ->
    case {ets:info(Table, owner), ets:info(Table, memory)} of
        {Owner, Words} when is_integer(Words) ->
            Sizes#{Owner => maps:get(Owner, Sizes, 0) + Words * erlang:system_info(wordsize)};
        _Deleted ->
            Sizes
    end.

-spec kill_until_restored([pid()], [pid()]) -> [pid()].
kill_until_restored([], Killed) ->
    Killed;
kill_until_restored([Pid | Rest], Killed) ->
    case {restore_margin(), is_integer(footprint(Pid))} of
        {true, _} ->
            Killed;
        {false, false} ->
            kill_until_restored(Rest, Killed);
        {false, true} ->
            Monitor = monitor(process, Pid),
            exit(Pid, kill),
            receive
                {'DOWN', Monitor, process, _, _} -> kill_until_restored(Rest, [Pid | Killed])
            end
    end.

%% Through the logger's proxy, as the runtime reports: a handler could keep this process waiting.
-spec report([pid()]) -> term().
report([]) ->
    ok;
report(Killed) ->
    Format = "Process ~p and ~w more were killed to keep within the memory limit~n",
    Metadata = #{pid => self(), gl => group_leader(), time => logger:timestamp()},
    {logger_proxy, node()} ! {log, error, Format, [lists:last(Killed), length(Killed) - 1], Metadata}.

%% Builtins.

-spec attach(pid()) -> pos_integer().
attach(_KernelLeader) ->
    erlang:nif_error(notsup).

-spec await_shortage() -> pid().
await_shortage() ->
    erlang:nif_error(notsup).

-spec restore_margin() -> boolean().
restore_margin() ->
    erlang:nif_error(notsup).

-spec footprint(pid()) -> non_neg_integer() | vital | gone.
footprint(_Pid) ->
    erlang:nif_error(notsup).
