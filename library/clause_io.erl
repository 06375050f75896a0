%% An I/O server formats for its clients, and so would be the one to run out of memory for a text that is too
%% large. For the servers that the whole system shares, the client does that. This module is preloaded.
-module(clause_io).
-export([adapt_request/2]).

%% In place of io:bc_req/3. What cannot be formatted is left for the server to refuse.
-spec adapt_request(pid(), term()) -> {false, term()}.
adapt_request(Server, {put_chars, unicode, io_lib, Function, Arguments} = Request) ->
    try is_shared(Server) andalso unicode:characters_to_binary(apply(io_lib, Function, Arguments)) of
        Text when is_binary(Text) -> {false, {put_chars, unicode, Text}};
        _ -> {false, Request}
    catch
        error:_ -> {false, Request}
    end;
adapt_request(_Server, Request) ->
    {false, Request}.

%% Such a server, or a process that passes requests on to one.
-spec is_shared(pid()) -> boolean().
is_shared(Server) ->
    Server =:= whereis(user) orelse Server =:= whereis(standard_error) orelse
        case process_info(Server, [{dictionary, '$initial_call'}, {dictionary, '$process_label'}]) of
            [{_, {Module, _, _}}, _] when Module =:= application_master; Module =:= group -> true;
            [_, {_, Label}] -> Label =:= clause_js_program orelse Label =:= clause_js_relay;
            undefined -> false
        end.
