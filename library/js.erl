%% Uses what the embedding JavaScript has registered. See docs/javascript.md.
-module(js).
-export([call/2, fetch/1, fetch/2]).
%% For the other modules of the JavaScript API.
-export([invoke/1]).

-type request() :: #{method => atom() | unicode:chardata(),
                     headers => [{unicode:chardata(), unicode:chardata()}],
                     body => iodata()}.
-type response() :: #{status := 100..599, headers := [{binary(), binary()}], body := binary()}.

-define(INVOCATION_CHANNEL, 1).

%% Only the caller waits for a promise. A throw or a rejection is error:{js_error, Name, Message}.
-spec call(atom(), [term()]) -> term().
call(Name, Arguments) when is_atom(Name), length(Arguments) >= 0 ->
    invoke({function, atom_to_binary(Name), Arguments});
call(Name, Arguments) ->
    error(badarg, [Name, Arguments]).

-spec fetch(unicode:chardata()) -> {ok, response()} | {error, term()}.
fetch(Url) ->
    fetch(Url, #{}).

%% Through the driver that is registered as "fetch".
-spec fetch(unicode:chardata(), request()) -> {ok, response()} | {error, term()}.
fetch(Url, Request) ->
    Call = {maps:get(method, Request, get), Url, maps:get(headers, Request, []),
            iolist_to_binary(maps:get(body, Request, <<>>))},
    try open_port({spawn_driver, "fetch"}, [binary]) of
        Port ->
            try erlang:port_call(Port, 0, Call) of
                {Status, Headers, Body} -> {ok, #{status => Status, headers => Headers, body => Body}}
            catch
                error:Reason -> {error, Reason}
            after
                unlink(Port),
                exit(Port, kill)
            end
    catch
        error:badarg -> {error, enotsup}
    end.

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
