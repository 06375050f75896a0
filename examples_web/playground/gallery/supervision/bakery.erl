%% Run this and open Processes. Pick a baker or the oven, and kill it.
%% In the shell, try oven:loaves().
-module(bakery).
-behaviour(supervisor).
-export([main/1, init/1]).

-spec main([string()]) -> ok.
main(_Args) ->
    {ok, _} = supervisor:start_link({local, bakery}, ?MODULE, bakery),
    io:format("The bakery is open.~n").

-spec init(bakery | staff) -> {ok, {map(), [map()]}}.
init(bakery) ->
    %% If the oven fails, the staff start afresh too.
    Staff = {supervisor, start_link, [{local, staff}, ?MODULE, staff]},
    {ok, {#{strategy => rest_for_one, intensity => 10},
          [#{id => oven, start => {oven, start_link, []}},
           #{id => staff, start => Staff, type => supervisor}]}};
init(staff) ->
    {ok, {#{strategy => one_for_one, intensity => 10},
          [#{id => Name, start => {baker, start_link, [Name]}}
           || Name <- [ada, joe, mike, robert]]}}.
