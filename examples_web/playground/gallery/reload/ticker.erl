%% Run this. While it runs, change what sound/1 gives.
%% The module is loaded again as you type, and the count goes on.
-module(ticker).
-export([main/1, loop/1]).

-spec main([string()]) -> pid().
main(_Args) ->
    spawn(?MODULE, loop, [1]).

-spec loop(pos_integer()) -> no_return().
loop(Count) ->
    io:format("~3b ~ts~n", [Count, sound(Count)]),
    timer:sleep(700),
    %% A call with the module's name goes to its latest version.
    ?MODULE:loop(Count + 1).

-spec sound(pos_integer()) -> string().
sound(Count) when Count rem 2 =:= 1 -> "tick";
sound(_Count) -> "tock".
