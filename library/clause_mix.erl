%% The configuration of a Mix project, which Elixir itself reads.
-module(clause_mix).
-export([configuration/1]).

-spec configuration(clause_project:project()) -> clause_configuration:configuration().
configuration(#{root := Root, profile := Profile, own := [Main | _]}) ->
    [Fixed, Late] = [[File || File <- [filename:join([Root, "config", Name])], filelib:is_regular(File)]
                     || Name <- ["config.exs", "runtime.exs"]],
    [io:format("clause: a built program does not read ~ts~n", [File]) || Profile =:= build, File <- Late],
    %% Without Elixir, starting the application fails with the better message.
    case [File || is_list(code:lib_dir(elixir)), File <- Fixed ++ [File || Profile =/= build, File <- Late]] of
        [] ->
            [];
        Files ->
            {ok, _} = application:ensure_all_started(elixir),
            Environment = list_to_atom(filename:basename(filename:dirname(filename:dirname(code:lib_dir(Main))))),
            lists:foldl(fun(File, Earlier) -> 'Elixir.Config.Reader':merge(Earlier, read(File, Environment)) end, [], Files)
    end.

-spec read(file:filename(), atom()) -> clause_configuration:configuration().
read(File, Environment) ->
    try
        'Elixir.Config.Reader':'read!'(unicode:characters_to_binary(File), [{env, Environment}, {target, host}])
    catch
        Class:Reason -> clause_failure:fail("~ts: ~ts", [File, 'Elixir.Exception':format_banner(Class, Reason)])
    end.
