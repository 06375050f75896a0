%% After Run, go on in the shell: gen_statem:cast(turnstile, coin).
-module(turnstile).
-behaviour(gen_statem).
-export([main/1, init/1, callback_mode/0, locked/3, open/3]).

-type result() :: gen_statem:event_handler_result(locked | open).

-spec main([string()]) -> ok.
main(_Args) ->
    {ok, Pid} = gen_statem:start({local, turnstile}, ?MODULE, 0, []),
    lists:foreach(fun(Event) -> gen_statem:cast(Pid, Event) end,
                  [push, coin, coin, push, push]).

-spec init(integer()) -> {ok, locked, integer()}.
init(Passed) -> {ok, locked, Passed}.

-spec callback_mode() -> state_functions.
callback_mode() -> state_functions.

-spec locked(cast, coin | push, integer()) -> result().
locked(cast, coin, Passed) ->
    io:format("A coin: it opens.~n"),
    {next_state, open, Passed};
locked(cast, push, _Passed) ->
    io:format("A push: it stays locked.~n"),
    keep_state_and_data.

-spec open(cast, coin | push, integer()) -> result().
open(cast, coin, _Passed) ->
    io:format("A coin: it is kept for the next person.~n"),
    {keep_state_and_data, postpone};
open(cast, push, Passed) ->
    io:format("A push: person ~b goes through.~n", [Passed + 1]),
    {next_state, locked, Passed + 1}.
