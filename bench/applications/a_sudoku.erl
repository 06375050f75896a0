%% Solves generated Sudoku puzzles by propagation and search, with ordsets in an array.
-module(a_sudoku).
-export([run/0]).

-type grid() :: array:array([1..9]).

-spec run() -> integer().
run() ->
    Peers = list_to_tuple([[Other || Other <- cells(), Other =/= Cell, are_peers(Cell, Other)] || Cell <- cells()]),
    erlang:phash2([array:to_list(solve(puzzle(Seed, Peers), Peers)) || Seed <- lists:seq(1, 500)]).

-spec cells() -> [0..80].
cells() -> lists:seq(0, 80).

-spec are_peers(0..80, 0..80) -> boolean().
are_peers(A, B) ->
    A div 9 =:= B div 9 orelse A rem 9 =:= B rem 9 orelse {A div 27, A rem 9 div 3} =:= {B div 27, B rem 9 div 3}.

-spec puzzle(integer(), tuple()) -> grid().
puzzle(Seed, Peers) ->
    Clue = fun(Cell, Grid) ->
        Row = Cell div 9,
        assign(Cell, 1 + (Row * 3 + Row div 3 + Cell + Seed) rem 9, Grid, Peers)
    end,
    lists:foldl(Clue, array:new(81, {default, lists:seq(1, 9)}),
                [Cell || Cell <- cells(), erlang:phash2({Seed, Cell}, 100) < 36]).

-spec solve(grid(), tuple()) -> grid().
solve(Grid, Peers) ->
    case [{length(Digits), Cell, Digits} || {Cell, [_, _ | _] = Digits} <- array:to_orddict(Grid)] of
        [] -> Grid;
        Open -> {_, Cell, Digits} = lists:min(Open), guess(Cell, Digits, Grid, Peers)
    end.

-spec guess(0..80, [1..9], grid(), tuple()) -> grid().
guess(_, [], _, _) -> throw(contradiction);
guess(Cell, [Digit | Others], Grid, Peers) ->
    try solve(assign(Cell, Digit, Grid, Peers), Peers)
    catch throw:contradiction -> guess(Cell, Others, Grid, Peers)
    end.

-spec assign(0..80, 1..9, grid(), tuple()) -> grid().
assign(Cell, Digit, Grid, Peers) ->
    lists:foldl(fun(Peer, SoFar) -> eliminate(Peer, Digit, SoFar, Peers) end, array:set(Cell, [Digit], Grid),
                element(Cell + 1, Peers)).

-spec eliminate(0..80, 1..9, grid(), tuple()) -> grid().
eliminate(Cell, Digit, Grid, Peers) ->
    Digits = array:get(Cell, Grid),
    case ordsets:del_element(Digit, Digits) of
        Digits -> Grid;
        [] -> throw(contradiction);
        [Only] -> assign(Cell, Only, Grid, Peers);
        Fewer -> array:set(Cell, Fewer, Grid)
    end.
