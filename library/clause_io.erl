%% An I/O server formats for its clients, and so would be the one to run out of memory for a text that is too
%% large. For the servers that the whole system shares, the client does that. This module is preloaded.
-module(clause_io).
-export([adapt_request/2, send_to_driver/2]).

%% Converting a text for a terminal takes some hundred times its size.
-define(PIECES_IN_MEMORY, 8192).
-define(SHORT_BYTES, 8192).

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

%% In place of group:send_drv/2. The driver queues what it is sent, and could not drop a request that is too large.
%% So it gets a long text in pieces, of which only the last is answered.
-spec send_to_driver(pid(), term()) -> ok.
send_to_driver(Driver, {put_chars_sync, Encoding, Text, Client}) when is_binary(Text), byte_size(Text) > ?SHORT_BYTES ->
    {_, Limit} = clause:memory_budget(),
    case split_binary(Text, end_of_piece(Text, Limit div ?PIECES_IN_MEMORY)) of
        {_, <<>>} ->
            send(Driver, {put_chars_sync, Encoding, Text, Client});
        {Piece, Rest} ->
            send(Driver, {put_chars_sync, Encoding, Piece, undefined}),
            send_to_driver(Driver, {put_chars_sync, Encoding, Rest, Client})
    end;
send_to_driver(Driver, {put_chars_sync, latin1, Text, Client} = Request) when is_list(Text) ->
    try iolist_to_binary(Text) of
        Bytes -> send_to_driver(Driver, {put_chars_sync, latin1, Bytes, Client})
    catch
        error:badarg -> send(Driver, Request)
    end;
send_to_driver(Driver, {requests, [{put_chars, unicode, Prompt}]}) when length(Prompt) > ?SHORT_BYTES ->
    send_to_driver(Driver, {put_chars_sync, unicode, unicode:characters_to_binary(Prompt), undefined});
send_to_driver(Driver, Request) ->
    send(Driver, Request).

-spec send(pid(), term()) -> ok.
send(Driver, Request) ->
    Driver ! {self(), Request},
    ok.

%% After a line if it can be, as a terminal's escape sequence must stay whole; else between characters of UTF-8.
-spec end_of_piece(binary(), pos_integer()) -> pos_integer().
end_of_piece(Text, Least) when byte_size(Text) =< 2 * Least ->
    byte_size(Text);
end_of_piece(Text, Least) ->
    case binary:match(Text, <<"\n">>, [{scope, {Least, Least}}]) of
        {Position, 1} -> Position + 1;
        nomatch -> hd([End || End <- lists:seq(Least, Least + 3), binary:at(Text, End) bsr 6 =/= 2#10] ++ [Least])
    end.
