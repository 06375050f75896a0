%% erl_ddll. Each step prints its result and the messages that it has caused.
-module(driver_loading).
-export([main/1]).

-define(NAME, echo_driver).

main(_) ->
    process_flag(trap_exit, true),
    errors(),
    users(),
    pending_unload(),
    reloading(),
    killing(),
    permanence().

errors() ->
    {ok, _} = file:copy("echo_driver.so", "misnamed.so"),
    [begin
         {error, Reason} = erl_ddll:load(".", Name),
         io:format("~s~n", [erl_ddll:format_error(Reason)])
     end || Name <- [absent, "nif_terms", <<"misnamed">>]],
    step(erl_ddll:unload(?NAME)),
    step(erl_ddll:reload(".", ?NAME)),
    step(erl_ddll:monitor(driver, {"absent", loaded}), 1),
    [badarg = try Call() catch error:Reason -> Reason end
     || Call <- [fun() -> erl_ddll:try_load(".", ?NAME, [odd]) end, fun() -> erl_ddll:try_unload({}, []) end,
                 fun() -> erl_ddll:info(?NAME) end, fun() -> erl_ddll:monitor(driver, {?NAME, odd}) end,
                 fun() -> erl_ddll:demonitor(odd) end, fun() -> erl_ddll:format_error(odd) end]].

users() ->
    [step(erl_ddll:try_load(Path, ?NAME, [])) || Path <- [".", "./", "./."]],
    step(erl_ddll:load_driver(".", ?NAME)),
    step(erl_ddll:monitor(driver, {?NAME, loaded}), 1),
    erl_ddll:demonitor(erl_ddll:monitor(driver, {?NAME, unloaded})),
    step(elsewhere(fun() -> erl_ddll:unload(?NAME) end)),
    step(erl_ddll:try_unload(?NAME, [{monitor, pending}])),
    step(erl_ddll:info(?NAME)),
    step(erl_ddll:try_unload(?NAME, []), 1),
    "finished" = os:getenv("ECHO_DRIVER"),
    %% The end of its only user unloads it.
    Self = self(),
    User = spawn(fun() -> Self ! erl_ddll:load(".", ?NAME), receive stop -> ok end end),
    receive ok -> erl_ddll:monitor(driver, {?NAME, unloaded}) end,
    step(User ! stop, 1).

pending_unload() ->
    ok = erl_ddll:load(".", ?NAME),
    Port = open(),
    step(erl_ddll:try_unload(?NAME, [{monitor, pending_driver}])),
    erl_ddll:monitor(driver, {?NAME, unloaded_only}),
    step(erl_ddll:info(?NAME, port_count)),
    step(erl_ddll:try_load(".", ?NAME, []), 1),
    step(erl_ddll:try_unload(?NAME, [])),
    step(port_close(Port), 3).

reloading() ->
    ok = erl_ddll:load(".", ?NAME),
    step(erl_ddll:reload("./.", ?NAME)),
    Reload = fun(Path) -> erl_ddll:try_load(Path, ?NAME, [{reload, pending_driver}, {monitor, pending}]) end,
    First = open(),
    step(Reload(".")),
    step(Reload(".")),
    step(erl_ddll:info(?NAME, awaiting_load)),
    step(port_close(First), 3),
    Second = open(),
    step(Reload(".")),
    step(erl_ddll:try_unload(?NAME, []), 1),
    step(erl_ddll:load(".", ?NAME)),
    step(port_close(Second), 2),
    {error, {open_error, _}} = erl_ddll:reload("absent", ?NAME),
    {ok, Names} = erl_ddll:loaded_drivers(),
    false = lists:member("echo_driver", Names).

killing() ->
    ok = erl_ddll:load_driver(".", ?NAME),
    open(),
    step(erl_ddll:reload_driver(".", ?NAME), 2),
    open(),
    step(erl_ddll:unload_driver(?NAME), 2).

permanence() ->
    ok = erl_ddll:load(".", ?NAME),
    Port = open(),
    erl_ddll:monitor(driver, {?NAME, unloaded}),
    step(port_control(Port, $L, ""), 1),
    step([erl_ddll:unload(?NAME), erl_ddll:load(".", ?NAME), erl_ddll:info(?NAME)]),
    port_control(Port, $A, ""),
    step([erl_ddll:load(".", twin_driver), erl_ddll:info(twin_driver)]),
    "twin" = port_control(open_port({spawn_driver, "twin_driver"}, []), 0, "twin").

open() -> open_port({spawn_driver, "echo_driver"}, []).

elsewhere(Fun) ->
    {_, Monitor} = spawn_monitor(fun() -> exit(Fun()) end),
    receive {'DOWN', Monitor, _, _, Result} -> Result end.

step(Result) -> step(Result, 0).

step(Result, MessageCount) ->
    Messages = [receive Message -> plain(Message) after 2000 -> none end || _ <- lists:seq(1, MessageCount)],
    io:format("~w ~w~n", [plain(Result), lists:sort(Messages)]).

plain(Term) when is_reference(Term) -> reference;
plain(Term) when is_pid(Term) -> pid;
plain(Term) when is_port(Term) -> port;
plain(Term) when is_tuple(Term) -> list_to_tuple(plain(tuple_to_list(Term)));
plain(Term) when is_list(Term) -> [plain(Element) || Element <- Term];
plain(Term) -> Term.
