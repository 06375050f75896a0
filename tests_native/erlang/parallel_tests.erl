%% Processes that race each other. Every check holds in any interleaving; `burn` gives the schedulers a
%% reason to spread the work.
-module(parallel_tests).
-export([main/1]).

-define(WORKERS, 6).

main(_) ->
    Tests = [fun pair_order/0, fun links_and_monitors/0, fun ends_in_order/0, fun inspection/0, fun tables/0,
             fun batches/0, fun counters/0, fun table_heirs/0, fun timers/0, fun persistent_terms/0, fun reloading/0, fun shared_binaries/0,
             fun files/0, fun schedulers/0, fun names/0],
    [{_, normal} = {Test, reason_of(spawn_monitor(Test))} || Test <- Tests],
    io:format("~b parallel tests passed~n", [length(Tests)]).

%% A registration that fails must not hold the name even for a moment.
names() ->
    {Dead, _} = Ended = spawn_monitor(fun() -> ok end),
    normal = reason_of(Ended),
    Rounds = lists:seq(1, 20000),
    Refused = spawn_monitor(fun() ->
        [refused = try register(contested, Dead) catch error:badarg -> refused end || _ <- Rounds]
    end),
    [true = register(contested, self()) andalso unregister(contested) || _ <- Rounds],
    normal = reason_of(Refused).

%% Releasing literals meanwhile makes each receiver handle requests between its messages.
pair_order() ->
    Receivers = [spawn_monitor(fun() -> expect_sequences(#{}, ?WORKERS) end) || _ <- [1, 2, 3]],
    race(fun(Id) ->
        repeat(600, fun(N) ->
            [Pid ! {Id, N, lists:seq(1, rand:uniform(20))} || {Pid, _} <- Receivers],
            N rem 200 =:= 0 andalso persistent_term:put({?MODULE, order}, [Id, N])
        end),
        [Pid ! done || {Pid, _} <- Receivers]
    end),
    [normal = reason_of(Receiver) || Receiver <- Receivers].

expect_sequences(Latest, 0) ->
    ?WORKERS * 600 = lists:sum(maps:values(Latest));
expect_sequences(Latest, Senders) ->
    receive
        {Id, N, List} ->
            N = maps:get(Id, Latest, 0) + 1,
            List = lists:seq(1, length(List)),
            burn(),
            expect_sequences(Latest#{Id => N}, Senders);
        done ->
            expect_sequences(Latest, Senders - 1)
    end.

links_and_monitors() ->
    race(fun(_) ->
        process_flag(trap_exit, true),
        Self = self(),
        repeat(100, fun(N) ->
            {Pid, Ref} = spawn_monitor(fun() ->
                [begin link(Self), burn(), unlink(Self) end || _ <- [1, 2, 3]],
                Self ! {self(), ready},
                receive go -> burn(), Self ! {self(), last}, exit(N) end
            end),
            [begin link(Pid), burn(), unlink(Pid) end || _ <- [1, 2, 3]],
            receive {Pid, ready} -> link(Pid) end,
            Dropped = monitor(process, Pid),
            Pid ! go,
            burn(),
            demonitor(Dropped, [flush]),
            {Pid, last} = next(),
            [{'EXIT', Pid, N}, {'DOWN', Ref, process, Pid, N}] = lists:sort([next(), next()])
        end),
        {messages, []} = process_info(Self, messages)
    end).

%% Whoever learns of an end finds the name and the table gone.
ends_in_order() ->
    race(fun(Id) ->
        Self = self(),
        Name = list_to_atom("parallel_" ++ integer_to_list(Id)),
        repeat(40, fun(N) ->
            Pid = spawn(fun() -> register(Name, self()), Self ! ets:new(Name, [named_table]), spin() end),
            Name = next(),
            burn(),
            exit(Pid, kill),
            case N rem 2 of
                0 -> false = is_process_alive(Pid);
                1 -> reason_of({Pid, monitor(process, Pid)})
            end,
            {undefined, undefined} = {whereis(Name), ets:whereis(Name)}
        end)
    end).

inspection() ->
    Counter = atomics:new(1, []),
    Target = spawn(fun Loop() -> put(count, [atomics:add_get(Counter, 1, 1)]), burn(), Loop() end),
    race(fun(_) ->
        repeat(20, fun(_) ->
            [{dictionary, _}, {current_stacktrace, _}] = process_info(Target, [dictionary, current_stacktrace]),
            true = garbage_collect(Target),
            true = erlang:suspend_process(Target),
            Count = atomics:get(Counter, 1),
            burn(),
            Count = atomics:get(Counter, 1),
            true = erlang:resume_process(Target),
            [process_info(Pid, reductions) || Pid <- lists:sublist(lists:reverse(processes()), 8)],
            true = erlang:memory(total) > 0
        end)
    end),
    exit(Target, kill).

tables() ->
    Tables = shared_tables(),
    race(fun(Id) ->
        repeat(300, fun(N) ->
            Key = rand:uniform(40),
            [begin
                 ets:update_counter(Table, total, 1, {total, 0}),
                 ets:insert(Table, [{{Id, N}, N}, {Key, {Key, binary:copy(<<Key>>, 100)}}]),
                 [<<Key, _:99/binary>> = Data || {_, {_, Data}} <- ets:take(Table, Key) ++ ets:lookup(Table, Key)],
                 {Id, N} = element(1, hd(ets:lookup(Table, {Id, N}))),
                 true = ets:next(Table, total) =/= total,
                 N rem 50 =:= 0 andalso (N = ets:select_count(Table, [{{{Id, '_'}, '_'}, [], [true]}]))
             end || Table <- Tables]
        end)
    end),
    [?WORKERS * 300 = ets:lookup_element(Table, total, 2) || Table <- Tables].

shared_tables() ->
    [ets:new(shared, [public, Type | Options])
     || Type <- [set, ordered_set], Options <- [[], [{read_concurrency, true}], [{write_concurrency, true}]]].

%% A list that takes several time slices to insert appears all at once, and only one insert_new of it succeeds.
batches() ->
    Size = 30000,
    Objects = [{Key} || Key <- lists:seq(1, Size)],
    [begin
         Winners = atomics:new(1, []),
         race(fun(Id) when Id =< 2 -> ets:insert_new(Table, Objects) andalso atomics:add(Winners, 1, 1);
                 (Id) when Id =< 3 -> await_batch(Table, Size);
                 (_) -> ok
              end),
         {1, Size} = {atomics:get(Winners, 1), ets:foldl(fun(_, Count) -> Count + 1 end, 0, Table)}
     end || Table <- lists:sublist(shared_tables(), 2, 3)],
    %% Whoever has seen it all may delete the table, and the insertion has still succeeded.
    Doomed = ets:new(doomed, [public]),
    Inserter = spawn_monitor(fun() -> true = ets:insert(Doomed, Objects) end),
    await_batch(Doomed, Size),
    ets:delete(Doomed),
    normal = reason_of(Inserter).

await_batch(Table, Size) ->
    case ets:member(Table, 1) of
        true -> {true, Size} = {ets:member(Table, Size), ets:info(Table, size)};
        false -> erlang:yield(), await_batch(Table, Size)
    end.

counters() ->
    Counters = counters:new(2, [write_concurrency]),
    race(fun(Id) -> repeat(200, fun(_) -> burn(), counters:add(Counters, 2, Id) end) end),
    Sum = 200 * lists:sum(lists:seq(1, ?WORKERS)),
    [0, Sum] = [counters:get(Counters, Index) || Index <- [1, 2]],
    counters:put(Counters, 2, -5),
    race(fun(_) -> burn(), -5 = counters:get(Counters, 2) end).

table_heirs() ->
    race(fun(_) ->
        Self = self(),
        repeat(50, fun(N) ->
            Pid = spawn(fun() -> ets:insert(ets:new(left, [{heir, Self, N}]), {key, N}), burn() end),
            [ets:info(Table, size) || Table <- ets:all()],
            {'ETS-TRANSFER', Left, Pid, N} = next(),
            [{key, N}] = ets:lookup(Left, key),
            ets:delete(Left)
        end)
    end).

%% A timer is either cancelled or delivered, and none is early.
timers() ->
    race(fun(_) ->
        repeat(20, fun(_) ->
            Timer = erlang:start_timer(rand:uniform(2) - 1, self(), tick),
            burn(),
            erlang:cancel_timer(Timer) =:= false andalso ({timeout, Timer, tick} = next()),
            Start = erlang:monotonic_time(microsecond),
            receive Stray -> exit(Stray) after 1 -> ok end,
            true = erlang:monotonic_time(microsecond) - Start >= 1000
        end)
    end).

persistent_terms() ->
    Value = fun(N) -> {N, lists:seq(N, N + 50), binary:copy(<<N>>, 80)} end,
    persistent_term:put(?MODULE, Value(0)),
    race(fun(Id) ->
        Kept = repeat(100, fun(N) ->
            N rem 25 =:= Id andalso persistent_term:put(?MODULE, Value(N)),
            persistent_term:put({Id, N}, N),
            true = persistent_term:erase({Id, N}),
            Term = persistent_term:get(?MODULE),
            reason_of(spawn_monitor(fun() -> exit({Term, persistent_term:get(?MODULE)}) end))
        end),
        [Term = Value(element(1, Term)) || Pair <- Kept, Term <- tuple_to_list(Pair)]
    end).

reloading() ->
    Versions = [version(N) || N <- [1, 2]],
    Load = fun(Beam) -> {module, _} = code:load_binary(parallel_subject, "", Beam) end,
    Load(hd(Versions)),
    Callers = [spawn_monitor(fun() -> call_subject([]) end) || _ <- lists:seq(1, 3)],
    repeat(12, fun(N) -> purge_softly(), Load(lists:nth(N rem 2 + 1, Versions)) end),
    [Pid ! stop || {Pid, _} <- Callers],
    [normal = reason_of(Caller) || Caller <- Callers].

version(N) ->
    Forms = [{attribute, 1, module, parallel_subject}, {attribute, 1, export, [{value, 0}]},
             {function, 1, value, 0, [{clause, 1, [], [], [erl_parse:abstract({N, lists:seq(N, 30)})]}]}],
    {ok, _, Beam} = compile:forms(Forms),
    Beam.

purge_softly() -> code:soft_purge(parallel_subject) orelse purge_softly().

call_subject(Kept) ->
    [List = lists:seq(N, 30) || {N, List} <- Kept],
    burn(),
    receive stop -> ok after 0 -> call_subject([parallel_subject:value() | lists:sublist(Kept, 5)]) end.

%% The reader looks at bits to which the writer goes on appending.
shared_binaries() ->
    race(fun(_) ->
        {Reader, _} = Started = spawn_monitor(fun() ->
            repeat(200, fun(N) -> <<_:(800 + 3 * (N - 1)), Last:3>> = next(), Last = N rem 8 end)
        end),
        lists:foldl(fun(N, Bits) -> burn(), Reader ! <<Bits/bits, N:3>> end, <<0:800>>, lists:seq(1, 200)),
        normal = reason_of(Started)
    end).

%% A writer that is killed in the middle of a call must not reach the file that is opened next.
files() ->
    Prefix = "parallel_" ++ os:getpid() ++ "_",
    race(fun(Id) ->
        Self = self(),
        [Doomed, Kept] = Names = [Prefix ++ [Letter, $0 + Id] || Letter <- "ab"],
        repeat(8, fun(N) ->
            {Writer, _} = Started = spawn_monitor(fun() ->
                {ok, File} = file:open(Doomed, [raw, write]),
                Self ! opened,
                (fun Write() -> ok = file:pwrite(File, 0, <<"stray">>), Write() end)()
            end),
            opened = next(),
            exit(Writer, kill),
            killed = reason_of(Started),
            ok = file:write_file(Kept, <<N:800>>, [raw]),
            {ok, <<N:800>>} = file:read_file(Kept, [raw])
        end),
        [ok = file:delete(Name) || Name <- Names]
    end).

schedulers() ->
    Count = erlang:system_info(schedulers),
    Online = erlang:system_info(schedulers_online),
    Ids = fun() -> lists:usort(lists:append(race(fun(_) -> repeat(50, fun scheduler_id/1) end))) end,
    {Before, _} = statistics(exact_reductions),
    [] = Ids() -- lists:seq(1, Online),
    {After, _} = statistics(exact_reductions),
    true = After - Before > ?WORKERS * 50,
    true = length(statistics(run_queue_lengths)) =:= Count + 1,
    Online = erlang:system_flag(schedulers_online, 1),
    [1] = Ids(),
    1 = erlang:system_flag(schedulers_online, Online),
    erlang:system_flag(multi_scheduling, block_normal),
    [1] = Ids(),
    erlang:system_flag(multi_scheduling, unblock_normal),
    [] = erlang:system_info(normal_multi_scheduling_blockers).

scheduler_id(_) -> erlang:system_info(scheduler_id).

%% Gives what each worker gave.
race(Work) ->
    Workers = [spawn_monitor(fun() -> rand:seed(exsss, Id), exit({done, Work(Id)}) end)
               || Id <- lists:seq(1, ?WORKERS)],
    [begin {done, Result} = reason_of(Worker), Result end || Worker <- Workers].

repeat(Count, Fun) -> [begin burn(), Fun(N) end || N <- lists:seq(1, Count)].

burn() -> erlang:bump_reductions(rand:uniform(2500)).

spin() -> burn(), spin().

next() -> receive Message -> Message end.

reason_of({Pid, Ref}) -> receive {'DOWN', Ref, process, Pid, Reason} -> Reason end.
