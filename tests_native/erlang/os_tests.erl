%% The environment, signals' settings, closed ports, name look-ups and prim_buffer.
-module(os_tests).
-export([main/1]).

main(_) ->
    [begin ok = Test(), io:format("~s: ok~n", [Name]) end
     || {Name, Test} <- [{"environment", fun environment/0}, {"signals", fun signals/0}, {"ports", fun ports/0},
                         {"names", fun names/0}, {"buffers", fun buffers/0}]].

environment() ->
    Value = [$a, $=, $é, 16#4E16],
    false = os:getenv("OS_TESTS"),
    true = os:putenv("OS_TESTS", "first"),
    true = os:putenv("OS_TESTS", Value),
    Value = os:getenv("OS_TESTS"),
    [Value] = proplists:get_all_values("OS_TESTS", os:env()),
    true = os:unsetenv("OS_TESTS"),
    "gone" = os:getenv("OS_TESTS", "gone"),
    [badarg = failure(os, putenv, Arguments) || Arguments <- [["A=", "b"], ["A", [0]], [a, "b"], [<<"A">>, "b"]]],
    badarg = failure(os, getenv, [[$A | $B]]),
    true = list_to_integer(os:getpid()) > 0,
    "os_tests" = filename:rootname(filename:basename(escript:script_name())),
    ok.

signals() ->
    [ok = os:set_signal(sigusr2, Action) || Action <- [handle, ignore, default]],
    badarg = failure(os, set_signal, [sigkill, handle]),
    badarg = failure(os, set_signal, [sigusr2, unheard_of]),
    ok.

ports() ->
    badarg = failure(erlang, open_port, [{spawn_driver, "no_such_driver"}, []]),
    enoent = failure(erlang, open_port, [{spawn_executable, "no_such_program"}, []]),
    badarg = failure(erlang, open_port, [nonsense, []]),
    Closed = list_to_port("#Port<0.999>"),
    undefined = erlang:port_info(Closed),
    undefined = erlang:port_info(unregistered, name),
    badarg = failure(erlang, port_info, [1]),
    badarg = failure(erlang, port_close, [Closed]),
    badarg = failure(erlang, port_command, [Closed, "data"]),
    ok.

names() ->
    {ok, {127, 0, 0, 1}} = inet:getaddr("localhost", inet),
    {ok, [_ | _]} = inet:gethostname(),
    ok.

buffers() ->
    Buffer = prim_buffer:new(),
    Long = binary:copy(<<"z">>, 700),
    ok = prim_buffer:write(Buffer, [<<"ab">>, <<"c\n">>, Long]),
    {ok, 3} = prim_buffer:find_byte_index(Buffer, $\n),
    <<"abc">> = prim_buffer:read(Buffer, 3),
    ok = prim_buffer:skip(Buffer, 1),
    not_found = prim_buffer:find_byte_index(Buffer, $\n),
    badarg = failure(prim_buffer, skip, [Buffer, 701]),
    Long = iolist_to_binary(prim_buffer:read_iovec(Buffer, 700)),
    0 = prim_buffer:size(Buffer),
    acquired = prim_buffer:try_lock(Buffer),
    busy = prim_buffer:try_lock(Buffer),
    ok = prim_buffer:unlock(Buffer),
    lock_order_violation = failure(prim_buffer, unlock, [Buffer]),
    ok.

failure(Module, Function, Arguments) ->
    try apply(Module, Function, Arguments) of
        Result -> {returned, Result}
    catch
        error:Reason -> Reason
    end.
