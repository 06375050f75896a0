%% Sets up on first use what OTP sets up at boot for `socket` and `net`: their tables and the registry.
%% So it is done again after init:restart, and two processes may be at it at once.
-module(clause_socket).
-export([table/1, registry/0, open/1]).

%% In place of prim_socket:p_get and prim_net:p_get.
-spec table(atom()) -> term().
table(load_nif_result) ->
    require_sockets();
table(Name) ->
    case persistent_term:get({prim_socket, Name}, missing) of
        missing ->
            ok = require_sockets(),
            ok = prim_socket:init(),
            persistent_term:get({prim_socket, Name});
        Table ->
            Table
    end.

%% Raises notsup on a host without them.
-spec require_sockets() -> ok.
require_sockets() ->
    _ = prim_socket:supports(),
    ok.

%% In place of socket_registry:whoami.
-spec registry() -> pid().
registry() ->
    case whereis(socket_registry) of
        undefined ->
            %% Loaded here, so that the new process has nothing to wait for before it takes its name.
            socket_registry = socket_registry:module_info(module),
            await_registry(spawn(fun run_registry/0));
        Registry ->
            Registry
    end.

-spec await_registry(pid()) -> pid().
await_registry(Candidate) ->
    case whereis(socket_registry) =:= undefined andalso is_process_alive(Candidate) of
        true -> receive after 1 -> await_registry(Candidate) end;
        false -> registry()
    end.

%% It belongs to no application, or it would end with that. Of several, all but one fail to take the name.
-spec run_registry() -> ok.
run_registry() ->
    group_leader(whereis(init), self()),
    try socket_registry:start() catch error:badarg -> ok end.

%% Opening a socket comes here while there is no registry.
-spec open([term()]) -> {ok, reference()} | {error, term()}.
open(Arguments) ->
    _ = registry(),
    apply(prim_socket, open, Arguments).
