%% Clocks, the calendar, and what the system tells of itself.
-module(system_tests).
-export([main/1]).

main(_) ->
    clocks(),
    calendar(),
    information(),
    flags(),
    memory(),
    tracing(),
    explanations(),
    [badarg = error_of(halt, Arguments) || Arguments <- [[-1], [soon], [[x]], [0, [x]]]],
    io:format("system tests passed~n").

clocks() ->
    [begin
         Before = erlang:convert_time_unit(Module:Clock(), native, Unit),
         During = Module:Clock(Unit),
         true = Before =< During andalso During =< erlang:convert_time_unit(Module:Clock(), native, Unit)
     end || {Module, Clock} <- [{erlang, monotonic_time}, {erlang, system_time}, {os, system_time}],
            Unit <- [second, millisecond, microsecond, nanosecond, native, 7, 1 bsl 40, 1 bsl 70]],
    [badarg = error_of(monotonic_time, [Unit]) || Unit <- [0, -1, -(1 bsl 70), hour, 1.0]],
    true = erlang:unique_integer([monotonic]) < erlang:unique_integer([monotonic]),
    true = erlang:unique_integer([positive]) > 0,
    badarg = error_of(unique_integer, [[negative]]),
    {_, Seconds, Microseconds} = erlang:timestamp(),
    true = Seconds < 1000000 andalso Microseconds < 1000000.

calendar() ->
    Epoch = calendar:datetime_to_gregorian_seconds({{1970, 1, 1}, {0, 0, 0}}),
    [begin
         Time = calendar:gregorian_seconds_to_datetime(Epoch + Seconds),
         Time = erlang:posixtime_to_universaltime(Seconds),
         Seconds = erlang:universaltime_to_posixtime(Time)
     end || Seconds <- lists:seq(-2000000000, 20000000000, 9876543) ++ [-1, 0, 951782399, 951868799]],
    Noon = {{2024, 7, 1}, {12, 0, 0}},
    Noon = erlang:localtime_to_universaltime(erlang:universaltime_to_localtime(Noon)),
    [badarg = error_of(universaltime_to_posixtime, [Time])
     || Time <- [{{2023, 2, 29}, {0, 0, 0}}, {{2023, 13, 1}, {0, 0, 0}}, {{2023, 1, 1}, {24, 0, 0}}, now]].

information() ->
    ["29", "BEAM", 8] = [erlang:system_info(Item) || Item <- [otp_release, machine, wordsize]],
    {_, _, _, _} = erlang:system_info(allocator),
    {_, 1048576} = lists:keyfind(dist_buf_busy_limit, 1, observer_backend:sys_info()),
    Atoms = erlang:system_info(atom_count),
    _ = list_to_atom("new_" ++ integer_to_list(erlang:unique_integer())),
    true = erlang:system_info(atom_count) > Atoms,
    true = erlang:system_info(process_count) > 10,
    {Reductions, _} = statistics(reductions),
    {Later, Since} = statistics(reductions),
    Later = Reductions + Since,
    undefined = statistics(scheduler_wall_time),
    false = erlang:system_flag(scheduler_wall_time, true),
    [{_, Active, Total} | _] = statistics(scheduler_wall_time),
    true = Active =< Total,
    [nonode@nohost] = nodes(this),
    [] = nodes(),
    false = is_alive(),
    [badarg = error_of(Function, [unknown]) || Function <- [system_info, statistics, nodes, node]].

flags() ->
    Depth = erlang:system_flag(backtrace_depth, 1),
    [_] = try error(shallow) catch error:shallow:Trace -> Trace end,
    1 = erlang:system_flag(backtrace_depth, 0),
    [_] = try error(shallowest) catch error:shallowest:Least -> Least end,
    [_] = try erlang:raise(error, made, [{m, f, 0, []}, {m, g, 0, []}]) catch error:made:Made -> Made end,
    0 = erlang:system_flag(backtrace_depth, Depth),
    Sweeps = erlang:system_flag(fullsweep_after, 7),
    {fullsweep_after, 7} = erlang:system_info(fullsweep_after),
    {fullsweep_after, 7} = process_info(spawn(timer, sleep, [infinity]), fullsweep_after),
    7 = erlang:system_flag(fullsweep_after, Sweeps),
    [badarg = error_of(system_flag, Arguments) || Arguments <- [[unknown, 1], [schedulers_online, 0]]].

memory() ->
    #{total := Total, processes := Processes, system := System} = maps:from_list(erlang:memory()),
    Total = Processes + System,
    Binary = binary:copy(<<0>>, 8 bsl 20),
    [{binary, Bytes}] = erlang:memory([binary]),
    true = Bytes >= byte_size(Binary),
    badarg = error_of(memory, [unknown]).

tracing() ->
    [] = seq_trace:get_token(),
    {flags, []} = erlang:trace_info(self(), flags),
    {flags, []} = erlang:trace_info(hd(erlang:ports()), flags),
    undefined = erlang:trace_info(list_to_port("#Port<0.9999>"), flags),
    {match_spec, true} = erlang:trace_info(send, match_spec),
    {traced, false} = erlang:trace_info({lists, sum, 1}, traced),
    {traced, undefined} = erlang:trace_info({lists, sum, 1 + (1 bsl 32)}, traced),
    badarg = error_of(trace_info, [{lists, sum, 1}, colour]),
    Ref = erlang:trace_delivered(all),
    receive {trace_delivered, all, Ref} -> undefined = erlang:system_monitor() end.

%% What the shell needs in order to explain an error.
explanations() ->
    [{Reason, Cause} = try apply(erlang, Function, Arguments)
                       catch error:Raised:Trace ->
                           [{erlang, Function, Arguments, [{error_info, Info}]} | _] = Trace,
                           {Raised, maps:get(cause, Info, none)}
                       end
     || {Function, Arguments, Reason, Cause} <- [{binary_to_term, [0, [bad]], badarg, badopt},
                                                 {binary_to_term, [0, [safe]], badarg, none},
                                                 {monitor_node, [0, 0, [bad]], badarg, badopt},
                                                 {monitor_node, [other@host, 0], notalive, none},
                                                 {monitor_node, [node(), 0], badarg, none},
                                                 {dt_restore_tag, [false], badarg, none},
                                                 {nif_error, [absent], absent, none},
                                                 {nif_error, [absent, [1]], absent, none}]].

error_of(Function, Arguments) ->
    try apply(erlang, Function, Arguments) of Value -> {returned, Value} catch error:Reason -> Reason end.
