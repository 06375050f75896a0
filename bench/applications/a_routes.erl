%% Shortest routes across a weighted grid, with Dijkstra's algorithm over gb_sets and maps.
-module(a_routes).
-export([run/0]).

-type place() :: {integer(), integer()}.
-type costs() :: #{place() => integer()}.

-define(SIDE, 110).

-spec run() -> [integer()].
run() ->
    Grid = #{{X, Y} => 1 + erlang:phash2({X, Y}, 9) || X <- lists:seq(1, ?SIDE), Y <- lists:seq(1, ?SIDE)},
    [lists:max(maps:values(search(gb_sets:singleton({0, Start}), #{Start => 0}, Grid)))
     || Start <- [{1, 1}, {?SIDE, 1}, {?SIDE div 2, ?SIDE div 2}, {7, ?SIDE}]].

-spec search(gb_sets:set({integer(), place()}), costs(), costs()) -> costs().
search(Frontier, Best, Grid) ->
    case gb_sets:is_empty(Frontier) of
        true ->
            Best;
        false ->
            {{Distance, Place}, Rest} = gb_sets:take_smallest(Frontier),
            Steps = [{Distance + map_get(Next, Grid), Next} || Next <- neighbours(Place), is_map_key(Next, Grid)],
            {Wider, Better} = lists:foldl(fun relax/2, {Rest, Best}, Steps),
            search(Wider, Better, Grid)
    end.

-spec relax({integer(), place()}, State) -> State when State :: {gb_sets:set(), costs()}.
relax({Distance, Place} = Step, {Frontier, Best} = State) ->
    case maps:find(Place, Best) of
        {ok, Known} when Known =< Distance -> State;
        {ok, Known} -> {gb_sets:add(Step, gb_sets:delete_any({Known, Place}, Frontier)), Best#{Place := Distance}};
        error -> {gb_sets:add(Step, Frontier), Best#{Place => Distance}}
    end.

-spec neighbours(place()) -> [place()].
neighbours({X, Y}) -> [{X + 1, Y}, {X - 1, Y}, {X, Y + 1}, {X, Y - 1}].
