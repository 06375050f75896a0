%% Ends a command that cannot go on, with a message and status 1.
-module(clause_failure).
-export([fail/2, check/1, check/3]).

-spec fail(io:format(), [term()]) -> no_return().
fail(Format, Arguments) ->
    try
        io:format(standard_error, "clause: " ++ Format ++ "~n", Arguments)
    after
        halt(1)
    end.

-spec check({ok, Value} | {error, Message :: unicode:chardata()}) -> Value.
check({ok, Value}) -> Value;
check({error, Message}) -> fail("~ts", [Message]).

%% For the outcome of a function of `file`.
-spec check(Verb :: string(), file:filename(), ok | {ok, Value} | {error, term()}) -> ok | Value.
check(_, _, ok) -> ok;
check(_, _, {ok, Value}) -> Value;
check(Verb, File, {error, Reason}) -> fail("cannot ~s ~ts: ~ts", [Verb, File, file:format_error(Reason)]).
