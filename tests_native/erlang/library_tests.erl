%% Libraries of OTP that its own suites, as far as Clause runs them, do not reach.
-module(library_tests).
-export([main/1]).

main(_) ->
    graphs(),
    mnesia_on_disk(),
    ok = eunit:test([fun() -> ok end, {spawn, {timeout, 60, fun() -> 3 = lists:sum([1, 2]) end}}], [no_tty]),
    error = eunit:test(fun() -> error(expected) end, [no_tty]),
    io:format("ok~n").

graphs() ->
    %% More vertices than a flat map holds, in chains that all end in 1.
    Vertices = lists:foldl(fun(N, Graph) -> graph:add_vertex(Graph, N) end, graph:new([acyclic]), lists:seq(1, 200)),
    Tree = lists:foldl(fun(N, Graph) -> graph:add_edge(Graph, N, N div 2) end, Vertices, lists:seq(2, 200)),
    {200, 199, true} = {graph:no_vertices(Tree), graph:no_edges(Tree), graph:is_acyclic(Tree)},
    [200, 100, 50, 25, 12, 6, 3, 1] = graph:get_short_path(Tree, 200, 1),
    Place = maps:from_list([{Vertex, Index} || {Index, Vertex} <- lists:enumerate(graph:topsort(Tree))]),
    true = lists:all(fun(N) -> map_get(N, Place) < map_get(N div 2, Place) end, lists:seq(2, 200)),
    refused = try graph:add_edge(Tree, 1, 200) catch error:_ -> refused end,
    [1, 100, 200] = lists:sort([lists:min(Part) || Part <- graph:components(graph:del_edges(graph:del_edges(Tree, 100, 50), 200, 100))]),
    Ring = lists:foldl(fun(N, Graph) -> graph:add_edge(graph:add_vertex(Graph, N rem 40 + 1), N, N rem 40 + 1) end,
                       graph:add_vertex(graph:new(), 1), lists:seq(1, 40)),
    [Component] = graph:cyclic_strong_components(Ring),
    40 = length(Component).

mnesia_on_disk() ->
    logger:set_primary_config(level, warning),
    ok = application:set_env(mnesia, dir, "accounts.mnesia"),
    ok = mnesia:create_schema([node()]),
    ok = mnesia:start(),
    {atomic, ok} = mnesia:create_table(account, [{attributes, [id, owner, balance]}, {index, [owner]}, {disc_copies, [node()]}]),
    {atomic, _} = mnesia:transaction(fun() -> [mnesia:write({account, Id, Id rem 2, 100}) || Id <- lists:seq(1, 4)] end),
    Movers = [spawn_monitor(fun() -> [{atomic, ok} = transfer(Id, Id rem 4 + 1, Id) || _ <- lists:seq(1, 5)] end) || Id <- lists:seq(1, 4)],
    [receive {'DOWN', Monitor, process, _, Reason} -> normal = Reason end || {_, Monitor} <- Movers],
    {aborted, overdrawn} = transfer(1, 2, 1000),
    stopped = mnesia:stop(),
    ok = mnesia:start(),
    ok = mnesia:wait_for_tables([account], infinity),
    [{account, 1, 1, 115}, {account, 3, 1, 95}] = lists:sort(mnesia:dirty_index_read(account, 1, owner)),
    stopped = mnesia:stop(),
    ok = file:del_dir_r("accounts.mnesia").

transfer(From, To, Amount) ->
    mnesia:transaction(fun() -> add(To, Amount), add(From, -Amount) end).

add(Id, Amount) ->
    [{account, Id, Owner, Balance}] = mnesia:read(account, Id, write),
    Balance + Amount >= 0 orelse mnesia:abort(overdrawn),
    mnesia:write({account, Id, Owner, Balance + Amount}).
