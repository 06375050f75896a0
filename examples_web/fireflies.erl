%% A process for each firefly, and one that replaces those that die.
-module(fireflies).
-export([start/3]).

-define(PERIOD, 1500).

-type place() :: {integer(), integer()}.

-spec start(pos_integer(), pos_integer(), pid()) -> pid().
start(Columns, Rows, Painter) ->
    spawn(fun() ->
                  process_flag(trap_exit, true),
                  ets:new(?MODULE, [named_table]),
                  [hatch({X, Y}, Painter) || X <- lists:seq(0, Columns - 1), Y <- lists:seq(0, Rows - 1)],
                  meadow(Painter)
          end).

-spec meadow(pid()) -> no_return().
meadow(Painter) ->
    receive
        {swat, X, Y} -> [exit(Pid, {swatted, Place}) || {Place, Pid} <- around({X, Y}, 4)];
        {'EXIT', _, {swatted, Place}} -> hatch(Place, Painter)
    end,
    meadow(Painter).

-spec hatch(place(), pid()) -> true.
hatch(Place, Painter) ->
    Pid = spawn_link(fun() -> firefly(Place, Painter, clock() + rand:uniform(?PERIOD)) end),
    ets:insert(?MODULE, {Place, Pid}).

-spec firefly(place(), pid(), integer()) -> no_return().
firefly(Place, Painter, Due) ->
    receive
        flash ->
            %% Only one that is about to flash anyway is hurried.
            Left = Due - clock(),
            firefly(Place, Painter, if Left < ?PERIOD div 2 -> Due - Left div 4; true -> Due end)
    after max(0, Due - clock()) ->
        Painter ! Place,
        [Pid ! flash || {_, Pid} <- around(Place, 1)],
        firefly(Place, Painter, clock() + ?PERIOD)
    end.

-spec around(place(), pos_integer()) -> [{place(), pid()}].
around({X, Y}, Reach) ->
    Steps = lists:seq(-Reach, Reach),
    [Found || DX <- Steps, DY <- Steps, Found <- ets:lookup(?MODULE, {X + DX, Y + DY})].

-spec clock() -> integer().
clock() ->
    erlang:monotonic_time(millisecond).
