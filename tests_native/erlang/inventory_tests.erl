%% No BIF or NIF of OTP's erts, kernel and stdlib is silently missing. Each has a stub, a function that calls
%% erlang:nif_error. The runtime has to replace it, unless it is excused below. What Clause replaces only to
%% raise notsup is listed, with the reasons, in builtins/system/unavailable.cpp.
-module(inventory_tests).
-export([main/1]).

-define(BIFS_WITHOUT_STUBS, [{erlang, apply, 2}, {erlang, apply, 3}, {erlang, max, 2}, {erlang, min, 2},
                             {erlang, yield, 0}]).

main(_) ->
    Modules = [read(File) || Application <- [erts, kernel, stdlib], File <- beam_files(Application)],
    Stubs = lists:append([Stubs || {_, Stubs} <- Modules]),
    Functions = [Function || {Function, _} <- Stubs] ++ ?BIFS_WITHOUT_STUBS,
    [] = [Function || {Function, Reason} <- Stubs, not is_excused(Function, Reason), not is_replaced(Function)],
    [] = [Function || Function <- ?BIFS_WITHOUT_STUBS, not is_replaced(Function)],
    Exports = lists:append([Exports || {Exports, _} <- Modules]),
    case erlang:is_builtin(clause, unavailable_builtins, 0) of
        true -> check_unavailable(clause:unavailable_builtins(), Functions, Exports);
        %% On OTP: looking for stubs finds every BIF.
        false -> [] = [{M, F, A} || {M, F, A} <- Exports, erlang:is_builtin(M, F, A)] -- Functions
    end,
    io:format("~w functions~n", [length(Functions)]).

%% OTP's own stubs for sockets raise notsup. A host that has sockets leaves only those for Windows.
is_excused({prim_net, Name, _}, notsup) when Name =:= nif_get_adapters_addresses; Name =:= nif_get_if_entry;
                                             Name =:= nif_get_interface_info; Name =:= nif_get_ip_address_table -> true;
%% Clause closes a file that was being sent at once, and so never asks for this.
is_excused({prim_socket, nif_sendfile, 1}, notsup) -> true;
is_excused({Module, _, _}, notsup) when Module =:= prim_socket; Module =:= prim_net ->
    not is_replaced({prim_socket, nif_open, 4});
%% Their only callers are replaced.
is_excused({prim_buffer, Name, _}, _) -> Name =:= copying_read orelse Name =:= peek_head;
%% OTP does not have it either.
is_excused(Function, _) -> Function =:= {erlang, garbage_collect_message_area, 0}.

%% Under JavaScript the builtins of an extension arrive with its module, so that is loaded first.
is_replaced({Module, Name, Arity}) ->
    lists:member({Name, Arity}, Module:module_info(nifs)) orelse erlang:is_builtin(Module, Name, Arity).

check_unavailable(Unavailable, Functions, Exports) ->
    [] = Unavailable -- Functions,
    [] = [Function || Function <- Unavailable, lists:member(Function, Exports), refusal(Function) =/= notsup].

refusal({Module, Name, Arity}) ->
    try apply(Module, Name, lists:duplicate(Arity, [])) catch error:Reason -> Reason end.

beam_files(Application) ->
    Folder = filename:join(code:lib_dir(Application), "ebin"),
    {ok, Names} = file:list_dir(Folder),
    [filename:join(Folder, Name) || Name <- Names, filename:extension(Name) =:= ".beam"].

%% The exports of a module, and its stubs with the reasons that they raise.
read(File) ->
    {ok, Beam} = file:read_file(File),
    case binary:match(Beam, <<"nif_error">>) of
        nomatch ->
            {[], []};
        _ ->
            {beam_file, Module, Exports, _, _, Functions} = beam_disasm:file(Beam),
            {[{Module, Name, Arity} || {Name, Arity, _} <- Exports],
             [{{Module, Name, Arity}, reason(Code)}
              || {function, Name, Arity, _, Code} <- Functions, lists:any(fun calls_nif_error/1, Code)]}
    end.

calls_nif_error({_, _, {extfunc, erlang, nif_error, _}}) -> true;
calls_nif_error({_, _, {extfunc, erlang, nif_error, _}, _}) -> true;
calls_nif_error(_) -> false.

reason(Code) -> hd([Reason || {move, {atom, Reason}, {x, 0}} <- Code] ++ [undefined]).
