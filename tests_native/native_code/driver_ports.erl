%% Drivers in each of the three styles: on the scheduler, with driver_select and with driver_async.
-module(driver_ports).
-export([main/1]).

main(_) ->
    [ok = erl_ddll:load(".", Name) || Name <- [echo_driver, select_driver, async_driver]],
    [in_process(Test) || Test <- [fun opening/0, fun echoes/0, fun terms/0, fun timers/0, fun monitors/0,
                                  fun busy/0, fun failures/0, fun lingering/0, fun selecting/0, fun jobs/0]].

in_process(Test) ->
    {_, Monitor} = spawn_monitor(fun() -> process_flag(trap_exit, true), Test() end),
    receive {'DOWN', Monitor, _, _, Reason} -> normal = Reason end.

open(Command, Options) -> open_port({spawn_driver, Command}, Options).
echo() -> open("echo_driver", []).

next() -> receive Message -> Message end.
await(Message) -> receive Message -> ok end.
data(Port) -> receive {Port, {data, Data}} -> Data end.
failure(Fun) -> try Fun() catch error:Reason -> Reason end.
show(Term) -> io:format("~w~n", [Term]).

await_variable(Name, Value) ->
    os:getenv(Name) =:= Value orelse begin timer:sleep(1), await_variable(Name, Value) end.

opening() ->
    [eacces, einval, badarg] =
        [failure(fun() -> open("echo_driver " ++ How, []) end) || How <- ["errno", "general", "badarg"]],
    Port = open_port({spawn, "echo_driver and more"}, []),
    [{name, "echo_driver and more"}, {locking, driver_level}] = [erlang:port_info(Port, Item) || Item <- [name, locking]].

echoes() ->
    Large = binary:copy(<<"0123456789">>, 1000),
    [Lists, Binaries, Lines] = [open("echo_driver", Options) || Options <- [[], [binary], [{line, 4}]]],
    [begin
         Bytes = iolist_to_binary(Data),
         Text = binary_to_list(Bytes),
         [port_command(Port, Data) || Port <- [Lists, Binaries]],
         {Text, Bytes} = {data(Lists), data(Binaries)},
         {Text, Bytes} = {port_control(Lists, 0, Data), port_control(Lists, 1, Data)},
         Data = erlang:port_call(Lists, 0, Data)
     end || Data <- [<<>>, "abc", Large, [1, Large, <<2>>, [Large | <<3>>]]]],
    badarg = failure(fun() -> port_control(Lists, 2, "") end),
    badarg = failure(fun() -> erlang:port_call(Lists, 2, term) end),
    port_command(Lines, "ab\ncdefg\n"),
    [{eol, "ab"}, {noeol, "cdef"}, {eol, "g"}] = [data(Lines) || _ <- [1, 2, 3]],
    [show({port_control(Port, $h, "abcde"), [data(Port) || _ <- [1, 2, 3, 4]]}) || Port <- [Lists, Binaries]].

terms() ->
    Port = echo(),
    Self = self(),
    Term = {lists:seq(1, 100), #{a => 1.0}},
    <<_, Rest/binary>> = Encoded = term_to_binary(Term),
    [8] = port_control(Port, $t, Encoded),
    {Port, Self, Numbers, "abcd", #{key := 1.5}, Rest, <<"xyz">>, Term} = next(),
    show(Numbers).

timers() ->
    Port = echo(),
    [0] = port_control(Port, $s, [100]),
    [1] = port_control(Port, $r, ""),
    [0] = port_control(Port, $r, ""),
    [0] = port_control(Port, $s, [100]),
    [0] = port_control(Port, $s, [0]),
    {timeout, 0} = next().

monitors() ->
    Port = echo(),
    [[0], [0], [1]] = [port_control(Port, Operation, "") || Operation <- "mdd"],
    Watched = spawn(fun() -> port_control(Port, $m, "") end),
    {exited, Watched} = next().

busy() ->
    Port = echo(),
    port_control(Port, $B, [1]),
    false = port_command(Port, "refused", [nosuspend]),
    notsup = failure(fun() -> port_command(Port, "forced", [force]) end),
    spawn(fun() -> port_command(Port, "held") end),
    receive Early -> error({unexpected, Early}) after 10 -> ok end,
    port_control(Port, $B, [0]),
    "held" = data(Port).

failures() ->
    [begin
         Port = echo(),
         port_control(Port, Operation, ""),
         await({'EXIT', Port, Reason}),
         await({stopped, 0})
     end || {Operation, Reason} <- [{$e, normal}, {$a, my_reason}, {$p, enoent}, {$f, 42}]],
    Patient = open("echo_driver", [eof]),
    port_control(Patient, $e, ""),
    {Patient, eof} = next().

%% A port that is closed stays until its queue is empty, and one that is killed does not.
lingering() ->
    [Closed, Killed] = [echo(), echo()],
    [port_control(Port, $q, "abc") || Port <- [Closed, Killed]],
    exit(Killed, kill),
    await({stopped, 3}),
    Closed ! {self(), close},
    await({Closed, closed}).

selecting() ->
    Port = open("select_driver", [binary]),
    {locking, port_level} = erlang:port_info(Port, locking),
    Pieces = [[N, binary:copy(<<N>>, N * N * 5), "end"] || N <- lists:seq(1, 120)],
    [port_command(Port, [0 | Piece]) || Piece <- Pieces],
    collect(Port, iolist_to_binary(Pieces)),
    [] = port_control(Port, 0, ""),
    {child, Child} = next(),
    true = {connected, self()} =:= erlang:port_info(Child, connected),
    port_command(Child, "_hello"),
    "hello" = data(Child),
    port_close(Port),
    await_variable("SELECT_DRIVER", "closed").

collect(_Port, <<>>) ->
    ok;
collect(Port, Expected) ->
    Data = data(Port),
    <<Data:(byte_size(Data))/binary, Rest/binary>> = Expected,
    collect(Port, Rest).

jobs() ->
    4 = erlang:system_info(thread_pool_size),
    Port = open("async_driver", []),
    Letters = lists:seq($a, $z),
    [port_command(Port, [Letter]) || Letter <- Letters],
    [Letters = [receive {Event, Letter} -> Letter end || _ <- Letters] || Event <- [working, done]],
    Letters = lists:reverse(port_control(Port, 0, "")),
    port_command(Port, "*"),
    await([]),
    port_close(Port),
    await_variable("ASYNC_DRIVER", "discarded").
