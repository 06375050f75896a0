%% Loading, upgrading and purging a NIF library, and every way in which loading fails.
-module(nif_loading).
-export([main/1]).

main(["spin"]) ->
    ok = load(1),
    Spinner = spawn(versioned, spin, []),
    await_function(Spinner, spin),
    true = code:delete(versioned),
    false = code:soft_purge(versioned),
    true = code:purge(versioned),
    false = is_process_alive(Spinner);
main([]) ->
    register(observer, self()),
    none = versioned:version(),
    show(versioned:load("./absent", 1)),
    {error, {bad_lib, "Failed to find library init function: " ++ _}} = versioned:load(<<"./echo_driver">>, 1),
    [show(load_with(Fault, 1))
     || Fault <- ["null", "new", "old", "variant", "name", "arity", "flags", "duplicate", "undeclared"]],
    show(load(-7)),
    {none, []} = {versioned:version(), versioned:module_info(nifs) -- [{version, 0}, {token, 0}, {spin, 0}]},
    ok = load(1),
    await({created, 1}),
    1 = versioned:version(),
    show(load(1)),
    true = lists:member(versioned, erlang:system_info(taints)),
    upgrade(),
    purge().

upgrade() ->
    put(token, versioned:token()),
    Latecomer = spawn(versioned, load_when_told, []),
    await_function(Latecomer, load_when_told),
    {module, _} = code:load_file(versioned),
    Latecomer ! {load, self()},
    receive {loaded, Outcome} -> show(Outcome) end,
    none = versioned:version(),
    show(load_with("no_upgrade", 2)),
    show(load(-2)),
    ok = load(2),
    await({taken_over, 2}),
    code:purge(versioned),
    await({unloaded, 1}),
    2 = versioned:version().

%% The library stays for as long as a resource needs its destructor.
purge() ->
    true = code:delete(versioned),
    code:purge(versioned),
    receive Early -> error({unexpected, Early}) after 10 -> ok end,
    erase(token),
    garbage_collect(),
    [{destroyed, 2}, {unloaded, 2}] = [receive Event -> Event end || _ <- [1, 2]],
    ok = load(3),
    await({created, 3}).

load(Version) -> load_with("none", Version).

load_with(Fault, Version) ->
    os:putenv("FAULT", Fault),
    versioned:load("./nif_loading", Version).

await(Message) -> receive Message -> ok end.

await_function(Process, Name) ->
    case process_info(Process, current_function) of
        {_, {versioned, Name, _}} -> ok;
        _ -> erlang:yield(), await_function(Process, Name)
    end.

show(Term) -> io:format("~p~n", [Term]).
