%% Messages, links, monitors, aliases and exit signals.
-module(signal_tests).
-export([main/1]).

main(_) ->
    {module, timer} = code:ensure_loaded(timer),
    Tests = [fun order/0, fun selective_receive/0, fun large_messages/0, fun long_mailbox/0,
             fun destinations/0, fun links/0, fun exit_signals/0, fun own_exit/0, fun monitors/0,
             fun many_monitors/0, fun aliases/0, fun priority_messages/0, fun timeouts/0,
             fun spawn_requests/0, fun evaluated_receive/0],
    [normal = isolated(Test) || Test <- Tests],
    io:format("~b signal tests passed~n", [length(Tests)]).

order() ->
    Self = self(),
    process_flag(trap_exit, true),
    {Pid, Ref} = spawn_opt(fun() -> Self ! first, exit(Self, second), Self ! third, exit(last) end,
                           [link, monitor]),
    [first, {'EXIT', Pid, second}, third, {'EXIT', Pid, last}, {'DOWN', Ref, process, Pid, last}] = take(5).

selective_receive() ->
    [self() ! N || N <- [1, 2, 3, 4]],
    receive 4 -> self() ! 5 end,
    receive 2 -> ok end,
    [1, 3, 5] = flush().

large_messages() ->
    Terms = [{lists:seq(1, N), binary:copy(<<N>>, N)} || N <- lists:seq(0, 80) ++ [5000]],
    Echo = spawn_link(fun Loop() -> receive {From, Term} -> From ! Term, Loop(); stop -> ok end end),
    [Echo ! {self(), Term} || Term <- Terms ++ [done]],
    receive done -> garbage_collect() end,
    {messages, Terms} = process_info(self(), messages),
    Terms = flush(),
    Echo ! stop.

%% Without receive markers these calls would look at two billion messages.
long_mailbox() ->
    Self = self(),
    Server = spawn_link(fun Loop() -> receive {ask, Ref} -> Self ! {Ref, done}, Loop(); stop -> ok end end),
    Ref = make_ref(),
    spawn_link(fun() -> repeat(100000, fun() -> Self ! unread end), Self ! {Ref, sent} end),
    await_mail(100001),
    repeat(20000, fun() -> Call = make_ref(), Server ! {ask, Call}, receive {Call, done} -> ok end end),
    Marked = make_ref(),
    Self ! {Marked, kept},
    repeat(100000, fun() -> receive Oldest -> unread = Oldest end end),
    receive {Ref, sent} -> ok end,
    receive {Marked, kept} -> Server ! stop end.

await_mail(Count) ->
    process_info(self(), message_queue_len) =:= {message_queue_len, Count}
        orelse (erlang:yield() andalso await_mail(Count)).

repeat(0, _) -> ok;
repeat(Count, Fun) -> Fun(), repeat(Count - 1, Fun).

destinations() ->
    register(signal_tests, self()),
    signal_tests ! a,
    {signal_tests, node()} ! b,
    ok = erlang:send(self(), c, [nosuspend, noconnect]),
    {nobody, node()} ! lost,
    make_ref() ! lost,
    dead() ! lost,
    noconnect = erlang:send({name, other@node}, lost, [noconnect]),
    [a, b, c] = flush(),
    RemotePort = binary_to_term(<<131, 120, 119, 3, "a@b", 1:64, 1:32>>),
    [badarg = error_of(erlang, send, [To, x]) || To <- [nobody, 1, {1, 2}, "pid", RemotePort]],
    badarg = error_of(erlang, send, [self(), x, [hurry]]).

links() ->
    noproc = error_of(erlang, link, [dead()]),
    badarg = error_of(erlang, link, [name]),
    true = link(self()),
    Idle = idle(),
    [begin link(Idle), unlink(Idle) end || _ <- lists:seq(1, 1000)],
    {links, []} = process_info(Idle, links),
    link(Idle),
    {links, [Idle]} = process_info(self(), links),
    {links, [_]} = process_info(Idle, links),
    unlink(Idle),
    exit(Idle, kill),
    false = is_process_alive(Idle),
    kill = isolated(fun() -> spawn_link(erlang, exit, [kill]), timer:sleep(infinity) end),
    process_flag(trap_exit, true),
    Dead = dead(),
    link(Dead),
    Killer = spawn_link(erlang, exit, [kill]),
    [{'EXIT', Dead, noproc}, {'EXIT', Killer, kill}] = take(2).

exit_signals() ->
    {Pid, Ref} = spawn_monitor(timer, sleep, [infinity]),
    exit(Pid, normal),
    true = is_process_alive(Pid),
    exit_signal(Pid, {some, "reason"}),
    [{'DOWN', Ref, process, Pid, {some, "reason"}}] = take(1),
    badarg = error_of(erlang, exit, [name, reason]),
    badarg = error_of(erlang, exit_signal, [Pid, reason, [soon]]).

own_exit() ->
    Self = self(),
    killed = isolated(fun() -> process_flag(trap_exit, true), exit(self(), kill), Self ! alive end),
    normal = isolated(fun() -> exit(self(), normal), Self ! alive end),
    why = isolated(fun() -> try exit(self(), why) after Self ! alive end end),
    exit_signal(Self, normal),
    [] = flush(),
    process_flag(trap_exit, true),
    exit(Self, normal),
    [{'EXIT', Self, normal}] = flush().

monitors() ->
    Node = node(),
    Dead = dead(),
    [begin Ref = monitor(process, Item), [{'DOWN', Ref, process, Named, noproc}] = take(1) end
     || {Item, Named} <- [{Dead, Dead}, {nobody, {nobody, Node}}]],
    Idle = idle(),
    register(idle, Idle),
    Named = monitor(process, idle, [{tag, {my, "tag"}}]),
    {monitors, [{process, {idle, Node}}]} = process_info(self(), monitors),
    {monitored_by, [_]} = process_info(Idle, monitored_by),
    true = demonitor(monitor(process, Idle), [info]),
    Flushed = monitor(process, Idle),
    exit(Idle, stop),
    receive {{my, "tag"}, Named, process, {idle, Node}, stop} -> undefined = whereis(idle) end,
    true = demonitor(Flushed, [flush]),
    false = demonitor(Named, [info]),
    true = demonitor(monitor(time_offset, clock_service), [flush, info]),
    [] = flush(),
    [badarg = error_of(erlang, monitor, Arguments)
     || Arguments <- [[thing, Dead], [port, Dead], [process, 1], [process, {a, b@c}], [process, Dead, [x]]]].

many_monitors() ->
    Idle = idle(),
    Refs = [monitor(process, Idle) || _ <- lists:seq(1, 5000)],
    {Dropped, Kept} = lists:split(4990, Refs),
    [true = demonitor(Ref, [info]) || Ref <- Dropped],
    exit(Idle, kill),
    Kept = lists:sort([Ref || {'DOWN', Ref, _, _, killed} <- take(10)]),
    [] = flush().

aliases() ->
    Lasting = alias(),
    Once = alias([reply]),
    Idle = idle(),
    Reply = monitor(process, Idle, [{alias, reply_demonitor}]),
    Tied = monitor(process, Idle, [{alias, demonitor}]),
    Free = monitor(process, Idle, [{alias, explicit_unalias}]),
    [demonitor(Ref) || Ref <- [Tied, Free]],
    Aliases = [{lasting, Lasting}, {once, Once}, {reply, Reply}, {tied, Tied}, {free, Free}],
    normal = isolated(fun() -> [Alias ! Name || _ <- [1, 2], {Name, Alias} <- Aliases] end),
    [lasting, once, reply, free, lasting, free] = flush(),
    {monitored_by, []} = process_info(Idle, monitored_by),
    [true, false, false, false, true] = [unalias(Alias) || {_, Alias} <- Aliases],
    Lasting ! late,
    [] = flush(),
    exit(Idle, kill).

priority_messages() ->
    process_flag(trap_exit, true),
    Urgent = alias([priority]),
    Plain = alias(),
    {priority_messages, true} = process_info(self(), priority_messages),
    {Pid, Ref} = spawn_opt(fun() ->
        Urgent ! 1,
        erlang:send(Plain, 2, [priority]),
        erlang:send(Urgent, 3, [priority]),
        exit_signal(Urgent, 4, [priority])
    end, [{link, [priority]}, monitor]),
    receive {'DOWN', Ref, _, _, _} -> ok end,
    [3, {'EXIT', Pid, 4}, {'EXIT', Pid, normal}, 1, 2] = flush().

timeouts() ->
    self() ! skipped,
    Start = erlang:monotonic_time(millisecond),
    receive never -> exit(never) after 15 -> ok end,
    true = erlang:monotonic_time(millisecond) - Start >= 15,
    [timeout_value = try receive never -> ok after Bad -> ok end catch error:Why -> Why end
     || Bad <- [-1, 1.0, soon, 1 bsl 32]],
    [begin
         Sleeper = spawn_link(timer, sleep, [Time]),
         [begin Sleeper ! mail, timer:sleep(1) end || _ <- [1, 2, 3]],
         await_waiting(Sleeper)
     end || Time <- [infinity, 100000]],
    [skipped] = flush().

await_waiting(Pid) ->
    process_info(Pid, status) =:= {status, waiting} orelse (erlang:yield() andalso await_waiting(Pid)).

spawn_requests() ->
    Self = self(),
    Request = spawn_request(fun() -> Self ! hello end, [monitor, {reply_tag, tag}]),
    [{tag, Request, ok, Pid}, hello, {'DOWN', Request, process, Pid, normal}] = take(3),
    false = spawn_request_abandon(Request),
    spawn_request(fun() -> ok end, [{reply, error_only}]),
    Bad = spawn_request(fun() -> ok end, [unknown]),
    Remote = spawn_request(other@node, fun() -> ok end),
    [{spawn_reply, Bad, error, badopt}, {spawn_reply, Remote, error, noconnection}] = take(2).

evaluated_receive() ->
    [self() ! N || N <- [1, 2, 3]],
    {ok, Tokens, _} = erl_scan:string("receive X when X > 1 -> X end."),
    {ok, [Receive]} = erl_parse:parse_exprs(Tokens),
    {value, 2, _} = erl_eval:expr(Receive, []),
    [1, 3] = flush().

isolated(Fun) ->
    {_, Ref} = spawn_monitor(Fun),
    receive {'DOWN', Ref, _, _, Reason} -> Reason end.

idle() -> spawn(timer, sleep, [infinity]).

dead() ->
    {Pid, Ref} = spawn_monitor(fun() -> ok end),
    receive {'DOWN', Ref, _, _, _} -> Pid end.

take(Count) -> [receive Message -> Message end || _ <- lists:seq(1, Count)].

flush() -> receive Message -> [Message | flush()] after 0 -> [] end.

error_of(Module, Function, Arguments) ->
    try apply(Module, Function, Arguments) of Value -> {returned, Value} catch error:Reason -> Reason end.
