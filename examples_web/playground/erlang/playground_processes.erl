%% The processes, as JSON, for the playground's picture of them.
-module(playground_processes).
-export([snapshot/1, kill/1]).

-define(MOST_DRAWN, 200).
-define(MOST_LINKS, 50).

-spec snapshot(boolean()) -> iodata().
snapshot(WithSystem) ->
    %% A program with many busy processes must not hold up its picture.
    process_flag(priority, high),
    %% A request that can be stopped, as this one, has a relay between it and the system's group leader.
    System = [group_leader() | [whereis(Name) || Name <- [init, code_server, application_controller]]],
    SystemLeaders = [group_leader() | [Leader || Pid <- System, {_, Leader} <- [process_info(Pid, group_leader)]]],
    Found = [{Pid, Memory}
             || Pid <- lists:sort(processes()), Pid =/= self(),
                [{_, Leader}, {_, Memory}] <- [process_info(Pid, [group_leader, memory])],
                WithSystem orelse not (lists:member(Leader, SystemLeaders) orelse is_helper(Pid))],
    json:encode(#{count => length(Found),
                  memory => lists:sum([Memory || {_, Memory} <- Found]),
                  processes => [Info || {Pid, _} <- lists:sublist(Found, ?MOST_DRAWN), Info <- describe(Pid)]}).

-spec kill(binary()) -> iodata().
kill(Pid) ->
    json:encode(exit(list_to_pid(binary_to_list(Pid)), kill)).

%% The shell's server, its evaluator while that is idle, and the process that reads a line for them; and the
%% playground's own wait for the program's end.
-spec is_helper(pid()) -> boolean().
is_helper(Pid) ->
    case process_info(Pid, [current_function, parent]) of
        [{_, {Module, _, _}}, _] when Module =:= shell; Module =:= playground_run -> true;
        [{_, {io, _, _}}, {_, Parent}] when is_pid(Parent) -> is_helper(Parent);
        _ -> false
    end.

%% Empty if the process has just ended.
-spec describe(pid()) -> [map()].
describe(Pid) ->
    Items = [parent, registered_name, initial_call, {dictionary, '$initial_call'}, current_function, status,
             links, message_queue_len, memory, reductions],
    [#{pid => text(Pid), parent => text(Parent), name => name(Pid, Name, Spawned, Started, Current),
       role => role(Started), function => function(Current), status => Status,
       links => [text(Link) || Link <- lists:sublist(Links, ?MOST_LINKS), is_pid(Link)],
       queue => Queue, memory => Memory, reductions => Reductions}
     || [{_, Parent}, {_, Name}, {_, Spawned}, {_, Started}, {_, Current}, {_, Status}, {_, Links}, {_, Queue},
         {_, Memory}, {_, Reductions}] <- [process_info(Pid, Items)]].

-spec role(term()) -> supervisor | behaviour | process.
role({supervisor, _, _}) -> supervisor;
role({_, init, 1}) -> behaviour;
role(_) -> process.

-spec name(pid(), atom() | [], mfa(), term(), mfa() | undefined) -> binary().
name(_Pid, Name, _Spawned, _Started, _Current) when is_atom(Name) ->
    text(Name);
name(Pid, [], Spawned, Started, Current) ->
    case {proc_lib:get_label(Pid), Started, Spawned, Current} of
        {undefined, {supervisor, Module, _}, _, _} -> text(Module);
        {undefined, {Module, init, 1}, _, _} -> text(Module);
        {undefined, _, _, {clause_js_program, main, _}} -> ~"main (returned)";
        {undefined, _, {erlang, apply, _}, _} -> function(Current);
        {undefined, {_, _, _}, _, _} -> function(Started);
        {undefined, _, _, _} -> function(Spawned);
        {Label, _, _, _} -> text(Label)
    end.

-spec function(mfa() | undefined) -> binary().
function({Module, Name, Arity}) -> <<(text(Module))/binary, $:, (text(Name))/binary, $/, (text(Arity))/binary>>;
function(undefined) -> ~"unknown".

-spec text(term()) -> binary().
text(Term) ->
    unicode:characters_to_binary(io_lib:format("~0tp", [Term], [{chars_limit, 60}])).
