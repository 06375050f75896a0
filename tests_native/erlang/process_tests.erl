%% Starting, naming, inspecting, stopping and timing processes.
-module(process_tests).
-export([main/1, woken/1]).

main(_) ->
    {module, timer} = code:ensure_loaded(timer),
    Tests = [fun dictionary/0, fun names/0, fun spawn_options/0, fun flags/0, fun information/0,
             fun listing/0, fun group_leaders/0, fun hibernation/0, fun collection/0, fun heap_limit/0,
             fun suspension/0, fun fairness/0, fun timers/0, fun timer_order/0, fun crash_report/0],
    [begin
         {_, Ref} = spawn_monitor(Test),
         receive {'DOWN', Ref, _, _, Reason} -> normal = Reason end
     end || Test <- Tests],
    io:format("~b process tests passed~n", [length(Tests)]).

dictionary() ->
    Keys = [a, 1, 1.0, "text", <<"text">>, {a, #{b => self()}} | [{key, N} || N <- lists:seq(1, 2000)]],
    [undefined = put(Key, [Key]) || Key <- Keys],
    garbage_collect(),
    [[Key] = get(Key) || Key <- Keys],
    [[{key, N}] = erase({key, N}) || N <- lists:seq(1, 2000)],
    [undefined = begin put(N, N), erase(N), get(N) end || N <- lists:seq(2, 10000)],
    [1] = put(1, [a]),
    [1, a] = lists:sort(get_keys([a])),
    6 = length(get_keys()),
    6 = length(erase()),
    [] = get().

names() ->
    Idle = idle(),
    register(taken, Idle),
    true = lists:member(taken, registered()),
    {registered_name, taken} = process_info(Idle, registered_name),
    [badarg = error_of(register, Arguments)
     || Arguments <- [[taken, self()], [second, Idle], [undefined, self()], ["name", self()], [name, 1]]],
    unregister(taken),
    badarg = error_of(unregister, [taken]),
    [] = process_info(Idle, registered_name),
    stop(Idle),
    badarg = error_of(register, [name, Idle]),
    undefined = whereis(name).

spawn_options() ->
    Settings = [{priority, high}, {fullsweep_after, 5}, {min_heap_size, 987}, {message_queue_data, off_heap}],
    Pid = spawn_opt(timer, sleep, [infinity], Settings),
    Settings = process_info(Pid, [Name || {Name, _} <- Settings]),
    stop(Pid),
    [badarg = error_of(spawn_opt, [fun() -> ok end, Options])
     || Options <- [[x], [link | x], [{priority, x}], [{max_heap_size, 10}], [{min_heap_size, -1}]]],
    badarg = error_of(spawn, [lists, seq, [1 | 2]]).

flags() ->
    [begin Usual = process_flag(Flag, Other), Other = process_flag(Flag, Usual) end
     || {Flag, Usual, Other} <- [{trap_exit, false, true}, {priority, normal, low}, {save_calls, 0, 5},
                                 {sensitive, false, true}, {error_handler, error_handler, mine}]],
    0 = process_flag(self(), save_calls, 0),
    [badarg = error_of(process_flag, Arguments) || Arguments <- [[trap_exit, 1], [x, y], [priority, x]]].

information() ->
    Self = self(),
    Pid = spawn(fun() ->
        put(key, "value"), proc_lib:set_label(label), Self ! ready, timer:sleep(infinity)
    end),
    receive ready -> await_status(Pid, waiting) end,
    Pid ! {unread, "mail"},
    Expected = [{message_queue_len, 1}, {messages, [{unread, "mail"}]}, {{dictionary, key}, "value"},
                {label, label}, {current_function, {timer, sleep, 1}}, {initial_call, {erlang, apply, 2}},
                {parent, Self}, {trap_exit, false}, {registered_name, []}, {links, []}],
    Expected = process_info(Pid, [Item || {Item, _} <- Expected]),
    [{current_function, {?MODULE, information, 0}}, {initial_call, _}, {status, running} | _] =
        process_info(Self),
    [{Item, _} = process_info(Who, Item)
     || Who <- [Self, Pid],
        Item <- [async_dist, backtrace, binary, catchlevel, current_location, current_stacktrace,
                 garbage_collection_info, last_calls, max_heap_size, memory, min_bin_vheap_size,
                 sequential_trace_token, trace]],
    {reductions, Before} = process_info(Self, reductions),
    100000 = length([N || N <- lists:seq(1, 100000)]),
    {reductions, After} = process_info(Self, reductions),
    true = After > Before + 1000,
    exit(Pid, kill),
    undefined = process_info(Pid, status),
    [badarg = error_of(process_info, Arguments)
     || Arguments <- [[Self, x], [Self, [status | x]], [x], [Pid, x]]].

listing() ->
    Pids = [idle() || _ <- lists:seq(1, 3000)],
    Walk = fun Walk(none) -> []; Walk({Pid, Next}) -> [Pid | Walk(erlang:processes_next(Next))] end,
    [] = Pids -- Walk(erlang:processes_next(erlang:processes_iterator())),
    [] = Pids -- processes(),
    [stop(Pid) || Pid <- Pids],
    Pids = Pids -- processes().

group_leaders() ->
    [Leader, Member] = [idle(), idle()],
    group_leader(Leader, Member),
    group_leader(Leader, self()),
    Child = idle(),
    [{group_leader, Leader} = process_info(Pid, group_leader) || Pid <- [Member, Child]],
    [stop(Pid) || Pid <- [Leader, Member, Child]],
    badarg = error_of(group_leader, [self(), Member]).

hibernation() ->
    Self = self(),
    Pid = spawn(fun() -> erlang:hibernate(?MODULE, woken, [Self]) end),
    await_status(Pid, waiting),
    {current_function, {erlang, hibernate, 3}} = process_info(Pid, current_function),
    Pid ! first,
    receive first -> await_status(Pid, waiting) end,
    Pid ! second,
    receive second -> ok end.

woken(Parent) ->
    receive First -> Parent ! First end,
    ok = erlang:hibernate(),
    receive Second -> Parent ! Second after 0 -> exit(too_early) end.

collection() ->
    Idle = idle(),
    true = garbage_collect(Idle),
    true = garbage_collect(self(), [{type, minor}]),
    [async = garbage_collect(Pid, [{async, {tag, Pid}}]) || Pid <- [Idle, self()]],
    [receive {garbage_collect, {tag, Pid}, true} -> ok end || Pid <- [Idle, self()]],
    false = check_process_code(Idle, lists),
    stop(Idle),
    false = garbage_collect(Idle).

heap_limit() ->
    Limit = {max_heap_size, #{size => 50000, error_logger => false}},
    Grow = fun Grow(List) -> Grow([List | List]) end,
    {_, Greedy} = spawn_opt(fun() -> Grow([]) end, [Limit, monitor]),
    Churn = fun() -> lists:foreach(fun(N) -> lists:seq(N, N + 500) end, lists:seq(1, 2000)) end,
    {_, Modest} = spawn_opt(Churn, [Limit, monitor]),
    [killed, normal] = [receive {'DOWN', Ref, _, _, Reason} -> Reason end || Ref <- [Greedy, Modest]].

suspension() ->
    Self = self(),
    Pid = spawn(fun() -> receive ping -> Self ! pong end end),
    true = erlang:suspend_process(Pid),
    false = erlang:suspend_process(Pid, [unless_suspending]),
    true = erlang:suspend_process(Pid, [{asynchronous, tag}]),
    receive {tag, suspended} -> Pid ! ping end,
    {suspending, [{Pid, 2, 0}]} = process_info(Self, suspending),
    erlang:resume_process(Pid),
    receive pong -> exit(too_early) after 10 -> {status, suspended} = process_info(Pid, status) end,
    erlang:resume_process(Pid),
    receive pong -> ok end,
    Idle = idle(),
    badarg = error_of(resume_process, [Idle]),
    badarg = error_of(suspend_process, [Self]),
    {_, Ref} = spawn_monitor(erlang, suspend_process, [Idle]),
    receive {'DOWN', Ref, _, _, normal} -> await_status(Idle, waiting) end,
    erlang:suspend_process(Idle),
    stop(Idle).

fairness() ->
    Self = self(),
    Spinners = [spawn(fun Spin() -> Spin() end) || _ <- [1, 2, 3]],
    spawn_opt(fun() -> timer:sleep(5), Self ! low end, [{priority, low}]),
    receive low -> process_flag(priority, max) end,
    Hog = spawn_opt(fun Spin() -> Spin() end, [{priority, high}]),
    true = garbage_collect(hd(Spinners)),
    [stop(Pid) || Pid <- Spinners ++ [Hog]].

timers() ->
    Long = erlang:send_after(100000, self(), never),
    true = erlang:read_timer(Long) > 50000,
    ok = erlang:cancel_timer(Long, [{async, true}]),
    receive {cancel_timer, Long, Left} -> true = Left =< 100000 end,
    [false, false] = [erlang:cancel_timer(Long), erlang:read_timer(Long)],
    ok = erlang:cancel_timer(Long, [{info, false}]),
    Idle = idle(),
    Orphan = erlang:send_after(100000, Idle, never),
    stop(Idle),
    false = erlang:read_timer(Orphan),
    register(timers, self()),
    Named = erlang:start_timer(1, timers, "text"),
    receive {timeout, Named, "text"} -> ok end,
    [badarg = error_of(send_after, Arguments)
     || Arguments <- [[-1, self(), x], [1 bsl 50, self(), x], [1, "name", x], [1, self(), x, [abs]]]].

timer_order() ->
    Base = erlang:monotonic_time(millisecond) + 100,
    Timers = [{N, erlang:send_after(Base + N, self(), N, [{abs, true}])}
              || K <- lists:seq(0, 40), N <- [K * 17 rem 41]],
    [erlang:cancel_timer(Timer) || {N, Timer} <- Timers, N rem 2 =:= 1],
    Even = lists:seq(0, 40, 2),
    Even = [receive N when N rem 2 =:= 0 -> N end || _ <- Even].

crash_report() ->
    Logger = erlang:system_flag(system_logger, self()),
    Pid = spawn(erlang, error, [oops]),
    receive
        {log, error, "Error in process ~p with exit value:~n~p~n", [Pid, {oops, _}], Metadata} ->
            #{pid := Pid, gl := _, time := _, error_logger := #{emulator := true, tag := error}} = Metadata
    end,
    Unary = fun(Argument) -> Argument end,
    Misfit = spawn(erlang, apply, [Unary, []]),
    receive
        {log, error, _, [Misfit, Reason], _} -> {{badarity, {Unary, []}}, [{erlang, apply, 2, []}]} = Reason
    end,
    erlang:system_flag(system_logger, Logger).

idle() -> spawn(timer, sleep, [infinity]).

stop(Pid) ->
    Ref = monitor(process, Pid),
    exit(Pid, kill),
    receive {'DOWN', Ref, _, _, _} -> ok end.

await_status(Pid, Status) ->
    process_info(Pid, status) =:= {status, Status} orelse (erlang:yield() andalso await_status(Pid, Status)).

error_of(Function, Arguments) ->
    try apply(erlang, Function, Arguments) of Value -> {returned, Value} catch error:Reason -> Reason end.
