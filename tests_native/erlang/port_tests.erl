%% Ports and signals. Every host has ports on standard output, so those stand for all.
-module(port_tests).
-export([main/1]).

main(_) ->
    process_flag(trap_exit, true),
    logger:set_primary_config(level, none),
    [begin ok = Test(), nothing = next(0), io:format("~s: ok~n", [Name]) end
     || {Name, Test} <- [{"commands", fun commands/0}, {"information", fun information/0},
                         {"closing", fun closing/0}, {"exit signals", fun exit_signals/0},
                         {"bad signals", fun bad_signals/0}, {"owners", fun owners/0}, {"names", fun names/0},
                         {"monitors", fun monitors/0}, {"options", fun options/0}, {"ram files", fun ram_files/0}]].

commands() ->
    Port = open(),
    {{input, _}, {output, Before}} = statistics(io),
    <<_:1, Unaligned:70/binary, _:7>> = <<0:1, (binary:copy(<<"u">>, 70))/binary, 0:7>>,
    true = port_command(Port, [$a, <<"b">>, [[], binary:copy(<<"c">>, 70) | <<"d">>], Unaligned, $\n]),
    true = port_command(Port, <<>>, [nosuspend]),
    Port ! {self(), {command, "message\n"}},
    ok = erlang:send(Port, {self(), {command, <<"send\n">>}}, [nosuspend]),
    {output, 157} = erlang:port_info(Port, output),
    {_, {output, After}} = statistics(io),
    true = After >= Before + 157,
    [badarg = failure(fun() -> port_command(Port, Data) end) || Data <- [atom, [256], <<1:1>>, [1 | 2]]],
    badarg = failure(fun() -> port_command(Port, "", [unheard_of]) end),
    notsup = failure(fun() -> port_command(Port, "", [force]) end),
    badarg = failure(fun() -> port_control(Port, 0, []) end),
    badarg = failure(fun() -> erlang:port_call(Port, 0, []) end),
    close(Port).

information() ->
    Self = self(),
    {name, "forker"} = erlang:port_info(hd(erlang:ports()), name),
    Port = open(),
    true = lists:member(Port, erlang:ports()),
    true = erlang:system_info(port_count) =:= length(erlang:ports()),
    true = erlang:system_info(port_limit) >= 1024,
    [{name, "0/1"}, {links, [Self]}, {id, _}, {connected, Self}, {input, 0}, {output, 0}, {os_pid, undefined}] =
        erlang:port_info(Port),
    [[], {queue_size, 0}, {parallelism, false}, {monitors, []}] =
        [erlang:port_info(Port, Item) || Item <- [registered_name, queue_size, parallelism, monitors]],
    badarg = failure(fun() -> erlang:port_info(Port, unheard_of) end),
    {links, Links} = process_info(Self, links),
    true = lists:member(Port, Links),
    undefined = erlang:port_get_data(Port),
    true = erlang:port_set_data(Port, {Self, lists:seq(1, 3)}),
    {Self, [1, 2, 3]} = erlang:port_get_data(Port),
    Port = binary_to_term(term_to_binary(list_to_port(port_to_list(Port)))),
    ok = close(Port),
    undefined = erlang:port_info(Port),
    badarg = failure(fun() -> erlang:port_get_data(Port) end),
    ok.

closing() ->
    Port = open(),
    Monitor = monitor(port, Port),
    Port ! {self(), close},
    [{'EXIT', Port, normal}, {'DOWN', Monitor, port, Port, normal}, {Port, closed}] = [next(), next(), next()],
    Port ! anything,
    badarg = failure(fun() -> port_close(Port) end),
    true = link(Port),
    {'EXIT', Port, noproc} = next(),
    Unlinked = open(),
    true = unlink(Unlinked),
    true = port_close(Unlinked),
    ok.

exit_signals() ->
    [begin Port = open(), exit(Port, Sent), {'EXIT', Port, Got} = next() end
     || {Sent, Got} <- [{normal, normal}, {kill, killed}, {{any, "term"}, {any, "term"}}]],
    Shared = open(),
    normal = elsewhere(fun() -> link(Shared) end),
    {links, [_]} = erlang:port_info(Shared, links),
    oops = elsewhere(fun() -> link(Shared), exit(oops) end),
    {'EXIT', Shared, oops} = next(),
    ok.

bad_signals() ->
    Port = open(),
    [begin Port ! Message, {'EXIT', Port, badsig} = next() end
     || Message <- [hello, {self(), hello}, {group_leader(), close}, {self(), {command, atom}}, {self(), {connect, 1}}]],
    close(Port).

owners() ->
    Self = self(),
    Port = open(),
    Heir = spawn(fun() -> receive stop -> ok end end),
    Port ! {Self, {connect, Heir}},
    {Port, connected} = next(),
    {{connected, Heir}, {links, [Self]}} = {erlang:port_info(Port, connected), erlang:port_info(Port, links)},
    true = port_connect(Port, Self),
    true = port_connect(Port, Heir),
    {links, [_, _]} = erlang:port_info(Port, links),
    Heir ! stop,
    {'EXIT', Port, normal} = next(),
    Other = open(),
    badarg = failure(fun() -> port_connect(Other, Heir) end),
    ok = close(Other),
    Orphan = elsewhere(fun() -> Opened = open(), unlink(Opened), exit(Opened) end),
    true = link(Orphan),
    close(Orphan).

names() ->
    Port = open(),
    true = register(a_port, Port),
    Port = whereis(a_port),
    badarg = failure(fun() -> register(another_name, Port) end),
    [{registered_name, a_port} | _] = erlang:port_info(a_port),
    true = port_command(a_port, "by name\n"),
    a_port ! {self(), {command, "to a name\n"}},
    {output, 18} = erlang:port_info(a_port, output),
    ok = close(Port),
    undefined = whereis(a_port),
    badarg = failure(fun() -> register(a_port, Port) end),
    ok.

monitors() ->
    Self = self(),
    Port = open(),
    true = register(a_port, Port),
    Dropped = monitor(port, Port),
    {monitored_by, [Self]} = erlang:port_info(Port, monitored_by),
    {monitors, [{port, Port}]} = process_info(Self, monitors),
    true = demonitor(Dropped, [info]),
    {monitored_by, []} = erlang:port_info(Port, monitored_by),
    ByName = monitor(port, a_port),
    ok = close(Port),
    {'DOWN', ByName, port, {a_port, _}, normal} = next(),
    Late = monitor(port, Port),
    {'DOWN', Late, port, Port, noproc} = next(),
    ok.

options() ->
    [badarg = failure(fun() -> open_port({fd, 0, 1}, Options) end)
     || Options <- [[unheard_of], [out | in], [{packet, 3}], [{line, 0}], [{line, 1}, {packet, 1}], [{cd, 1}],
                    [{env, [{"a=b", "c"}]}], [{args, []}], [{parallelism, 1}], [{busy_limits_port, {1, 0}}]]],
    einval = failure(fun() -> open_port({fd, -1, 1}, []) end),
    badarg = failure(fun() -> open_port({spawn, ""}, []) end),
    Port = open_port({fd, 0, 1}, [out, {packet, 1}]),
    true = port_command(Port, binary:copy(<<0>>, 256)),
    {'EXIT', Port, einval} = next(),
    einval = elsewhere(fun() -> port_command(open_port({fd, 0, 1}, [out, {packet, 1}]), <<0:2048>>), exit(survived) end),
    ok.

ram_files() ->
    Abandoned = elsewhere(fun() -> {ok, File} = file:open("text", [ram, read]), exit(File) end),
    {file_descriptor, ram_file, Port} = Abandoned,
    Monitor = monitor(port, Port),
    {'DOWN', Monitor, port, Port, _} = next(),
    {error, einval} = file:read(Abandoned, 1),
    ok.

open() -> open_port({fd, 0, 1}, [out]).

close(Port) ->
    true = port_close(Port),
    {'EXIT', Port, normal} = next(),
    ok.

%% The reason with which a process ends that runs Fun.
elsewhere(Fun) ->
    {_, Monitor} = spawn_monitor(Fun),
    receive {'DOWN', Monitor, process, _, Reason} -> Reason end.

next() -> next(60000).

next(Timeout) -> receive Message -> Message after Timeout -> nothing end.

failure(Fun) -> try Fun() of Value -> {returned, Value} catch error:Reason -> Reason end.
