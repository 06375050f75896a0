%% The menu that ^C opens. The runtime starts it in a process of the highest priority. While it is open the
%% other processes are suspended, so it reaches the terminal through builtins of its own.
-module(clause_break).
-export([start/0]).
-export([enter/0, leave/0, print/1, read_choice/0]).

%% They go on running, as this module needs others loaded.
-define(LOADERS, [init, code_server, erl_prim_loader, erts_code_purger]).
-define(PRINTED_DEPTH, 30).

%% The processes, each with the status that it had.
-type stopped() :: [{pid(), atom()}].

%% Its end resumes what it has suspended.
-spec start() -> ok.
start() ->
    try
        Running = [self() | [whereis(Name) || Name <- ?LOADERS]],
        Stopped = stop_all(#{}, Running),
        enter(),
        print(["\n", ["\e[J" || prim_tty:isatty(stdout)],
               "BREAK: (a)bort (A)bort with dump (c)ontinue (p)roc info (i)nfo\n"
               "       (l)oaded (v)ersion (k)ill (D)b-tables (d)istribution\n"]),
        obey(read_choice(), Stopped)
    after
        leave()
    end.

%% Until all are stopped, some may start others.
-spec stop_all(#{pid() => atom()}, [pid() | undefined]) -> stopped().
stop_all(Stopped, Running) ->
    case [{Pid, Status} || Pid <- processes(), not is_map_key(Pid, Stopped),
                           {status, Status} <- [process_info(Pid, status)]] of
        [] ->
            lists:sort(maps:to_list(maps:remove(self(), Stopped)));
        More ->
            _ = [suspend(Pid) || {Pid, _} <- More, not lists:member(Pid, Running)],
            stop_all(maps:merge(Stopped, maps:from_list(More)), Running)
    end.

-spec suspend(pid()) -> boolean().
suspend(Pid) ->
    try
        erlang:suspend_process(Pid)
    catch
        error:_HasExited -> false
    end.

-spec obey(byte() | eof, stopped()) -> ok.
obey(Choice, _) when Choice =:= $a; Choice =:= $q; Choice =:= eof ->
    halt(0);
obey($A, _) ->
    halt("Crash dump requested by user");
obey($c, _) ->
    ok;
obey($p, Stopped) ->
    lists:foreach(fun show_process/1, Stopped),
    show_ports();
obey($o, _) ->
    show_ports();
obey($i, Stopped) ->
    show("=memory", erlang:memory()),
    show("=counts", [{Key, erlang:system_info(Key)} || Key <- [atom_count, process_count, port_count, ets_count]]),
    obey($p, Stopped);
obey($l, _) ->
    format("Current code: ~b~n", [erlang:memory(code)]),
    print([[atom_to_binary(Module), [" (and old code)" || erlang:check_old_code(Module)], $\n]
           || Module <- erlang:loaded()]);
obey($v, _) ->
    format("Erlang (Clause) emulator version ~s~n", [erlang:system_info(version)]);
obey($k, Stopped) ->
    print("\n\nProcess Information\n\n"),
    offer_to_kill(lists:reverse(Stopped));
obey($D, _) ->
    _ = [show(io_lib:format("=ets:~w", [Owner]),
              [{"Table", Id}, {"Name", Name}, {"Type", Type}, {"Protection", Protection}, {"Objects", Size},
               {"Words", Words}])
         || Table <- ets:all(), Facts <- [ets:info(Table)], is_list(Facts),
            #{owner := Owner, id := Id, name := Name, type := Type, protection := Protection, size := Size,
              memory := Words} <- [maps:from_list(Facts)]],
    ok;
obey($d, _) ->
    format("=node:~w~n=no_distribution~n", [node()]);
obey(Choice, Stopped) ->
    Choice =:= $\n orelse print("Eh?\n\n"),
    obey(read_choice(), Stopped).

-spec offer_to_kill(stopped()) -> ok.
offer_to_kill([]) ->
    ok;
offer_to_kill([{Pid, _} = First | Rest] = All) ->
    show_process(First),
    print("(k)ill (n)ext (r)eturn:\n"),
    case read_choice() of
        $k -> exit(Pid, kill), offer_to_kill(Rest);
        $n -> offer_to_kill(Rest);
        $r -> ok;
        eof -> halt(0);
        _ -> offer_to_kill(All)
    end.

-spec show_process({pid(), atom()}) -> ok.
show_process({Pid, Status}) ->
    Labels = [{registered_name, "Name"}, {initial_call, "Spawned as"}, {parent, "Spawned by"},
              {message_queue_len, "Message queue length"}, {messages, "Message queue"},
              {dictionary, "Dictionary"}, {links, "Link list"}, {reductions, "Reductions"},
              {total_heap_size, "Stack+heap"}, {memory, "Memory"}, {current_stacktrace, "Stack"}],
    case process_info(Pid, [Key || {Key, _} <- Labels]) of
        undefined ->
            ok;
        Facts ->
            format("=proc:~w~nState: ~s~n", [Pid, string:titlecase(atom_to_list(Status))]),
            show_facts([{Label, Value} || {_, Label} <- Labels && {_, Value} <- Facts, Value =/= []])
    end.

-spec show_ports() -> ok.
show_ports() ->
    _ = [show(io_lib:format("=port:~w", [Port]), Facts)
         || Port <- erlang:ports(), Facts <- [erlang:port_info(Port)], is_list(Facts)],
    ok.

-spec show(unicode:chardata(), [{atom() | string(), term()}]) -> ok.
show(Heading, Facts) ->
    format("~ts~n", [Heading]),
    show_facts(Facts).

-spec show_facts([{atom() | string(), term()}]) -> ok.
show_facts(Facts) ->
    lists:foreach(fun({Label, Value}) -> format("~s: ~0tP~n", [Label, Value, ?PRINTED_DEPTH]) end, Facts).

-spec format(io:format(), [term()]) -> ok.
format(Format, Arguments) ->
    print(unicode:characters_to_binary(io_lib:format(Format, Arguments))).

%% The builtins. Between enter/0 and leave/0 the terminal is in line mode.
-spec enter() -> ok.
enter() ->
    erlang:nif_error(undef).

-spec leave() -> ok.
leave() ->
    erlang:nif_error(undef).

-spec print(iodata()) -> ok.
print(_Bytes) ->
    erlang:nif_error(undef).

-spec read_choice() -> byte() | eof.
read_choice() ->
    erlang:nif_error(undef).
