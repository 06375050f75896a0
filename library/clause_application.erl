%% Configures and starts an application, and runs its main function if it has one.
-module(clause_application).
-export([run/2, run_named/2, start_built/0, install/2, configure/1, configuration/1, modules/1, entry_point/1]).
-export_type([configuration/0, entry_point/0]).

-type configuration() :: [{atom(), [{atom(), term()}]}].
-type entry_point() :: {module(), atom(), 0 | 1} | none.

-define(CONFIGURATIONS, ["config/sys.config", "sys.config"]).

%% These three return if the application is to stay up.

-spec run(clause_project:project(), [string()]) -> ok.
run(#{applications := [#{name := Main} | _] = Applications} = Project, Arguments) ->
    configure(Project),
    launch([Name || #{name := Name, is_own := true} <- Applications], entry_point(Main), Arguments).

%% An application or a module on the code path.
-spec run_named(string(), [string()]) -> ok | unknown.
run_named(Text, Arguments) when length(Text) =< 255 ->
    Name = list_to_atom(Text),
    case lists:member($/, Text) orelse {code:where_is_file(Text ++ ".app"), code:which(Name)} of
        {[_ | _] = Description, _} ->
            %% `clause build` leaves these beside ebin/.
            case file:read_file(filename:join(filename:dirname(filename:dirname(Description)), "launch")) of
                {ok, Plan} -> launch_planned(Plan, Arguments);
                {error, _} -> launch([Name], entry_point(Name), Arguments)
            end;
        {_, Beam} when Beam =/= non_existing ->
            clause_script:run_module(Text, Name, Arguments);
        _ ->
            unknown
    end;
run_named(_, _) ->
    unknown.

%% Where a program that `clause build` has made begins.
-spec start_built() -> ok.
start_built() ->
    process_flag(trap_exit, false),
    [Name | Arguments] = init:get_plain_arguments(),
    {ok, Plan} = prim_file:read_file(filename:join(code:lib_dir(list_to_atom(Name)), "launch")),
    launch_planned(Plan, Arguments).

%% Unpacks what `clause build --target web` has made, and starts its applications. Gives the main module, or else
%% the name of the main application.
-spec install(binary(), file:filename()) -> {ok, atom()} | {error, unicode:chardata()}.
install(Zip, Library) ->
    maybe
        ok ?= filelib:ensure_path(Library),
        {ok, Files} ?= zip:extract(Zip, [{cwd, Library}]),
        [Launch | _] ?= [File || File <- Files, filename:dirname(filename:dirname(File)) =:= Library,
                                 filename:basename(File) =:= "launch"],
        code:add_pathsa(lists:uniq([filename:dirname(File) || File <- Files, filename:extension(File) =:= ".app"])),
        {ok, Plan} ?= file:read_file(Launch),
        #{configuration := Configuration, applications := Names, entry_point := Entry} = binary_to_term(Plan),
        apply_configuration(Configuration),
        ok ?= start(Names),
        {ok, case Entry of {Module, _, _} -> Module; none -> hd(Names) end}
    else
        {error, Message} when is_list(Message) -> {error, Message};
        {error, Reason} -> {error, io_lib:format("cannot unpack the application: ~tw", [Reason])};
        [] -> {error, "the archive was not made by clause build --target web"}
    end.

-spec launch_planned(binary(), [string()]) -> ok.
launch_planned(Plan, Arguments) ->
    #{configuration := Configuration, applications := Names, entry_point := Entry} = binary_to_term(Plan),
    apply_configuration(Configuration),
    launch(Names, Entry, Arguments).

-spec launch([atom()], entry_point(), [string()]) -> ok.
launch(Names, Entry, Arguments) ->
    case start(Names) of
        ok -> ok;
        {error, Message} -> flush_log(), clause_command:fail("~ts", [Message])
    end,
    case Entry of
        none -> clause_script:begin_program();
        {Module, Function, Arity} -> clause_script:run(Module, {Function, Arity}, Arguments, fun flush_log/0)
    end.

-spec flush_log() -> ok.
flush_log() ->
    _ = [Module:filesync(Id) || #{id := Id, module := Module} <- logger:get_handler_config(),
                                erlang:function_exported(Module, filesync, 1)],
    ok.

%% As in a release, the end of an application is the end of the system.
-spec start([atom()]) -> ok | {error, unicode:chardata()}.
start(Names) ->
    case application:ensure_all_started(Names, permanent) of
        {ok, _} -> ok;
        {error, {Name, {"no such file or directory", _}}} ->
            {error, io_lib:format("the application ~tw is needed, and is neither in the project nor on ERL_LIBS", [Name])};
        {error, {Name, Reason}} ->
            {error, io_lib:format("cannot start ~tw: ~tp", [Name, Reason])}
    end.

-spec configure(clause_project:project()) -> ok.
configure(Project) -> apply_configuration(configuration(Project)).

-spec configuration(clause_project:project()) -> configuration().
configuration(#{root := Root}) ->
    Files = [File || Name <- ?CONFIGURATIONS, File <- [filename:join(Root, Name)], filelib:is_regular(File)],
    lists:flatmap(fun read_configuration/1, lists:sublist(Files, 1)).

-spec read_configuration(file:filename()) -> configuration().
read_configuration(File) ->
    Expand = fun({Name, Settings} = Entry) when is_atom(Name), length(Settings) >= 0 -> [Entry];
                ([_ | _] = Other) -> read_configuration(filename:absname(config_file(Other), filename:dirname(File)));
                (Entry) -> clause_command:fail("~ts: ~tp is not {Application, [{Key, Value}]}", [File, Entry])
             end,
    case clause_source:consult(File) of
        [Entries] when length(Entries) >= 0 -> lists:flatmap(Expand, Entries);
        _ -> clause_command:fail("~ts must hold one list", [File])
    end.

-spec config_file(file:filename()) -> file:filename().
config_file(Name) -> filename:rootname(Name, ".config") ++ ".config".

%% What the command line says wins. The kernel is running already, so its logger has to be told.
-spec apply_configuration(configuration()) -> ok.
apply_configuration([]) ->
    ok;
apply_configuration(Configuration) ->
    Given = [Entry || {config, Files} <- init:get_arguments(), File <- Files,
                      Entry <- read_configuration(config_file(File))],
    [application:set_env([Entry], [{persistent, true}]) || Entry <- Configuration ++ Given],
    _ = lists:keymember(kernel, 1, Configuration) andalso logger:reconfigure(),
    ok.

-spec modules(atom()) -> [module()].
modules(Name) ->
    _ = application:load(Name),
    case application:get_key(Name, modules) of
        {ok, Modules} -> Modules;
        undefined -> []
    end.

%% main/1 or main/0 of the module that is named as the application, or else main/1 of the only one that has it.
-spec entry_point(atom()) -> entry_point().
entry_point(Name) ->
    Modules = modules(Name),
    case [{Name, main, Arity} || lists:member(Name, Modules), Arity <- [1, 0], exports_main(Name, Arity)] of
        [Entry | _] ->
            Entry;
        [] ->
            case [Module || Module <- Modules, exports_main(Module, 1)] of
                [] -> none;
                [Module] -> {Module, main, 1};
                Several -> clause_command:fail("~tw has main/1 in each of ~tw; name one module ~tw", [Name, Several, Name])
            end
    end.

%% Without loading it, which would run its on_load function.
-spec exports_main(module(), arity()) -> boolean().
exports_main(Module, Arity) ->
    case beam_lib:chunks(code:where_is_file(atom_to_list(Module) ++ ".beam"), [exports]) of
        {ok, {_, [{exports, Exports}]}} -> lists:member({main, Arity}, Exports);
        {error, beam_lib, _} -> false
    end.
