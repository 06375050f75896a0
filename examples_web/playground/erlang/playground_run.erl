%% What the playground needs in order to run a project.
-module(playground_run).
-export([test/1, await_end/1]).

-spec test([module()]) -> ok.
test(Modules) ->
    %% EUnit finds m_tests by itself when it is given m.
    Companions = [atom_to_list(Module) ++ "_tests" || Module <- Modules],
    Subjects = [Module || Module <- Modules, not lists:member(atom_to_list(Module), Companions)],
    case eunit:test(Subjects, [verbose]) of
        ok -> ok;
        _ -> halt(1)
    end.

%% A program lasts as long as the group leader of its processes, which is a call from JavaScript, as this is.
-spec await_end(timeout()) -> boolean().
await_end(Timeout) ->
    Caller = process_info(self(), parent),
    Leaders = lists:usort([Leader || Pid <- processes(), {_, Leader} <- [process_info(Pid, group_leader)]]),
    Monitors = [monitor(process, Leader) || Leader <- Leaders, process_info(Leader, parent) =:= Caller],
    lists:all(fun(Monitor) -> receive {'DOWN', Monitor, _, _, _} -> true after Timeout -> false end end,
              Monitors).
