%% Calls the functions that the embedding JavaScript has registered. See docs/javascript.md.
-module(js).
-export([call/2]).
%% For the other modules of the JavaScript API.
-export([invoke/1]).

-define(INVOCATION_CHANNEL, 1).

%% Only the caller waits for a promise. A throw or a rejection is error:{js_error, Name, Message}.
-spec call(atom(), [term()]) -> term().
call(Name, Arguments) when is_atom(Name), length(Arguments) >= 0 ->
    invoke({function, atom_to_binary(Name), Arguments});
call(Name, Arguments) ->
    error(badarg, [Name, Arguments]).

-spec invoke(tuple()) -> term().
invoke(Invocation) ->
    clause_js:is_running() orelse error(notsup),
    Tag = make_ref(),
    clause_js:emit(?INVOCATION_CHANNEL, {clause_js:return_address(Tag), Invocation}),
    receive
        {Tag, Payload} ->
            case clause_js:decode(Payload) of
                {returned, Value} -> Value;
                {error, Reason} -> error(Reason);
                {exit, Reason} -> exit(Reason);
                {throw, Reason} -> throw(Reason)
            end
    end.
