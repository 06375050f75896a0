%% Configures and starts an application, and runs its main function if it has one.
-module(clause_application).
-export([run/2, run_named/2, start_built/0, install/2, configure/1, configuration/1, modules/1, entry_point/1,
         plan/3]).
-export_type([configuration/0, entry_point/0]).

-type entry_point() :: {module(), atom(), 0 | 1} | none.
%% A template is filled in where the program runs, so the environment of a build stays out of its output.
-type template() :: #{file := file:filename(), text := binary()}.
-type configuration() :: [{atom(), [{atom(), term()}]} | template()].

-define(CONFIGURATIONS, ["config/sys.config", "sys.config", "config/sys.config.src", "sys.config.src"]).
-define(FLAG_FILES, ["config/vm.args", "config/vm.args.src", "rel/vm.args"]).
%% They mean nothing without distribution.
-define(IDLE_FLAGS, [~"-name", ~"-sname", ~"-setcookie", ~"-smp"]).
%% Bundles for the web outlive the runtime that made them. A plan that older ones would misread gets a new number.
-define(PLAN_FORMAT, 1).
-define(PLAN_FORMAT_WITH_TEMPLATES, 2).

%% These three return if the application is to stay up.

-spec run(clause_project:project(), [string()]) -> ok.
run(#{own := Own, main := Main} = Project, Arguments) ->
    configure(Project),
    launch(Own, entry_point(Main), Arguments).

%% An application or a module on the code path.
-spec run_named(string(), [string()]) -> ok | unknown.
run_named(Text, Arguments) when length(Text) =< 255 ->
    Name = list_to_atom(Text),
    case lists:member($/, Text) orelse {code:where_is_file(Text ++ ".app"), code:which(Name)} of
        {[_ | _] = Description, _} ->
            %% `clause build` leaves these beside ebin/.
            case file:read_file(filename:join(filename:dirname(filename:dirname(Description)), "launch")) of
                {ok, Plan} -> launch_planned(Plan, Arguments);
                {error, _} -> launch([Name], entry_point([Name]), Arguments)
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

%% The file that tells a built program what to start.
-spec plan([atom()], entry_point(), configuration()) -> {string(), binary()}.
plan(Names, Entry, Configuration) ->
    Format = case lists:any(fun is_map/1, Configuration) of true -> ?PLAN_FORMAT_WITH_TEMPLATES; false -> ?PLAN_FORMAT end,
    Plan = #{format => Format, applications => Names, entry_point => Entry, configuration => Configuration},
    {"launch", term_to_binary(Plan, [deterministic])}.

%% Unpacks what `clause build --target web` has made, and starts its applications. Gives the main module, or else
%% the name of the main application. The instance outlives them.
-spec install(binary(), file:filename()) -> {ok, atom()} | {error, unicode:chardata()}.
install(Zip, Library) ->
    maybe
        {ok, Files} ?= clause_script:unzip(Zip),
        [Plan | _] ?= [Contents || {File, Contents} <- Files, tl(filename:split(File)) =:= ["launch"]],
        #{format := Format, configuration := Configuration, applications := Names, entry_point := Entry} ?=
            binary_to_term(Plan),
        true ?= Format =< ?PLAN_FORMAT_WITH_TEMPLATES orelse #{},
        {ok, Settings} ?= filled_in(Configuration),
        ok ?= filelib:ensure_path(Library),
        {ok, Paths} ?= zip:extract(Zip, [{cwd, Library}]),
        Code = [Path || Path <- Paths, filename:basename(filename:dirname(Path)) =:= "ebin"],
        code:add_pathsa(lists:uniq(lists:map(fun filename:dirname/1, Code))),
        [upgrade(list_to_atom(filename:basename(Path, ".beam"))) || Path <- Code, filename:extension(Path) =:= ".beam"],
        apply_configuration(Settings),
        ok ?= start(Names, temporary),
        {ok, case Entry of {Module, _, _} -> Module; none -> hd(Names) end}
    else
        {error, Message} when is_list(Message) -> {error, Message};
        {error, Reason} -> {error, io_lib:format("cannot unpack the application: ~tw", [Reason])};
        [] -> {error, "the archive was not made by clause build --target web"};
        #{} -> {error, "the archive was made by a newer Clause; update the package, or build it again with this one"}
    end.

-spec upgrade(module()) -> ok.
upgrade(Module) ->
    _ = code:module_status(Module) =:= modified andalso c:l(Module),
    ok.

-spec launch_planned(binary(), [string()]) -> ok.
launch_planned(Plan, Arguments) ->
    #{configuration := Configuration, applications := Names, entry_point := Entry} = binary_to_term(Plan),
    apply_configuration(Configuration),
    launch(Names, Entry, Arguments).

-spec launch([atom()], entry_point(), [string()]) -> ok.
launch(Names, Entry, Arguments) ->
    %% As in a release, the end of an application is the end of the system.
    case start(Names, permanent) of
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

-spec start([atom()], permanent | temporary) -> ok | {error, unicode:chardata()}.
start(Names, Type) ->
    case application:ensure_all_started(Names, Type) of
        {ok, _} -> ok;
        {error, {Name, {"no such file or directory", _}}} ->
            {error, io_lib:format("the application ~tw is needed, and is neither in the project nor on ERL_LIBS", [Name])};
        {error, {Name, Reason}} ->
            {error, io_lib:format("cannot start ~tw: ~tp", [Name, Reason])}
    end.

-spec configure(clause_project:project()) -> ok.
configure(Project) -> apply_configuration(configuration(Project)).

-spec configuration(clause_project:project()) -> configuration().
configuration(#{root := Root} = Project) ->
    First = fun(Names) ->
        lists:sublist([File || Name <- Names, File <- [filename:join(Root, Name)], filelib:is_regular(File)], 1)
    end,
    lists:foreach(fun name_unread_flags/1, First(?FLAG_FILES)),
    clause_mix:configuration(Project) ++ [Entry || File <- First(?CONFIGURATIONS), Entry <- read_configuration(File, Root, [])].

%% The system has booted by the time that the file is found.
-spec name_unread_flags(file:filename()) -> ok.
name_unread_flags(File) ->
    Lines = binary:split(clause_source:plain(clause_source:read(File)), ~"\n", [global]),
    Flags = [Word || Line <- Lines, Words <- [binary:split(hd(binary:split(Line, ~"#")), [~" ", ~"\t"], [global, trim_all])],
                     <<"-", _/binary>> = Word <- lists:sublist(Words, 1), not lists:member(Word, ?IDLE_FLAGS)],
    [io:format(standard_error, "clause: going on without ~ts of ~ts; give such flags in ERL_FLAGS~n",
               [lists:join(", ", lists:uniq(Flags)), File]) || Flags =/= []],
    ok.

%% As in OTP, a file that it names is sought beside it, and then in the directory where the system is started.
-spec read_configuration(file:filename(), Start :: file:filename(), NamedBy :: [file:filename()]) -> configuration().
read_configuration(File, Start, NamedBy) ->
    lists:member(File, NamedBy) andalso clause_command:fail("~ts includes itself", [File]),
    case filename:extension(File) of
        ".src" -> [#{file => filename:basename(File), text => clause_source:plain(clause_source:read(File))}];
        _ -> checked(entries(File, clause_source:consult(File), Start, NamedBy))
    end.

-spec entries(file:filename(), [term()], file:filename(), [file:filename()]) ->
          {ok, configuration()} | {error, unicode:chardata()}.
entries(File, [Entries], Start, NamedBy) when length(Entries) >= 0 ->
    Faults = [io_lib:format("~ts: ~tp is not {Application, [{Key, Value}]}", [File, Entry])
              || Entry <- Entries, not is_entry(Entry)] ++
             [io_lib:format("~ts: ~tp of ~tw is not {Key, Value}", [File, Setting, Name])
              || {Name, Settings} <- Entries, length(Settings) >= 0, Setting <- Settings, not is_setting(Setting)],
    Expand = fun({_, _} = Entry) ->
                    [Entry];
                (Other) ->
                    Places = [filename:join(Folder, config_file(Other)) || Folder <- [filename:dirname(File), Start]],
                    [Found | _] = lists:filter(fun filelib:is_regular/1, Places) ++ Places,
                    read_configuration(Found, Start, [File | NamedBy])
             end,
    case Faults of
        [] -> {ok, lists:flatmap(Expand, Entries)};
        [Fault | _] -> {error, Fault}
    end;
entries(File, _, _, _) ->
    {error, io_lib:format("~ts must hold one list", [File])}.

-spec is_entry(term()) -> boolean().
is_entry({Name, Settings}) when is_atom(Name), length(Settings) >= 0 -> true;
is_entry(Name) -> Name =/= [] andalso io_lib:char_list(Name).

-spec is_setting(term()) -> boolean().
is_setting({Key, _}) -> is_atom(Key);
is_setting(_) -> false.

-spec config_file(file:filename()) -> file:filename().
config_file(Name) -> filename:rootname(Name, ".config") ++ ".config".

-spec checked({ok, configuration()} | {error, unicode:chardata()}) -> configuration().
checked({ok, Configuration}) -> Configuration;
checked({error, Message}) -> clause_command:fail("~ts", [Message]).

%% Without templates.
-spec filled_in(configuration()) -> {ok, configuration()} | {error, unicode:chardata()}.
filled_in([#{file := File, text := Template} | Rest]) ->
    [First | Parts] = binary:split(Template, ~"${", [global]),
    {Filled, Unset} = lists:unzip(lists:map(fun substitute/1, Parts)),
    maybe
        {ok, Terms} ?= clause_source:parse(File, iolist_to_binary([First | Filled])),
        {ok, Entries} ?= entries(File, Terms, "config", []),
        filled_in(Entries ++ Rest)
    else
        {error, Message} -> {error, [Message, [["; ", Name, " is not set"] || Name <- lists:uniq(lists:append(Unset))]]}
    end;
filled_in([Entry | Rest]) ->
    maybe {ok, Entries} ?= filled_in(Rest), {ok, [Entry | Entries]} end;
filled_in([]) ->
    {ok, []}.

%% What follows the "${" of ${NAME} or ${NAME:-DEFAULT}. A variable that is not set is empty.
-spec substitute(binary()) -> {iodata(), Unset :: [string()]}.
substitute(Part) ->
    case binary:split(Part, ~"}") of
        [Inside, After] ->
            [Bytes | Default] = binary:split(Inside, ~":-"),
            Name = binary_to_list(Bytes),
            case proplists:get_value(Name, os:env(), "") of
                "" -> {[Default, After], [Name || Default =:= []]};
                Value -> {[unicode:characters_to_binary(Value), After], []}
            end;
        [Unclosed] ->
            {["${", Unclosed], []}
    end.

%% What the command line says wins. The kernel is running already, so its logger has to be told.
-spec apply_configuration(configuration()) -> ok.
apply_configuration([]) ->
    ok;
apply_configuration(WithTemplates) ->
    Configuration = checked(filled_in(WithTemplates)),
    Given = [Entry || {config, Files} <- init:get_arguments(), File <- Files,
                      Entry <- read_configuration(config_file(File), ".", [])],
    Flags = [{Name, Key} || {Name, Words} <- init:get_arguments(), Key <- every_other(Words)],
    [application:set_env(Name, Key, Value, [{persistent, true}])
     || {Name, Settings} <- Configuration ++ Given, {Key, Value} <- Settings,
        not lists:member({Name, atom_to_list(Key)}, Flags)],
    _ = lists:keymember(kernel, 1, Configuration) andalso logger:reconfigure(),
    ok.

-spec every_other([string()]) -> [string()].
every_other([Key, _Value | Rest]) -> [Key | every_other(Rest)];
every_other(_) -> [].

-spec modules(atom()) -> [module()].
modules(Name) ->
    _ = application:load(Name),
    case application:get_key(Name, modules) of
        %% Gleam lists only those that it has just compiled, and people list none.
        {ok, Listed} -> lists:uniq(Listed ++ modules_in(code:lib_dir(Name)));
        undefined -> []
    end.

-spec modules_in(file:filename() | {error, bad_name}) -> [module()].
modules_in(Home) ->
    [list_to_atom(filename:basename(File, ".beam")) || is_list(Home), File <- filelib:wildcard("ebin/*.beam", Home)].

%% main/1 or main/0 of the module that is named as the application, or else main/1 of the only one that has it.
-spec entry_point(Candidates :: [atom()]) -> entry_point().
entry_point([]) ->
    none;
entry_point([Name | Others]) ->
    Modules = modules(Name),
    case [{Name, main, Arity} || lists:member(Name, Modules), Arity <- [1, 0], exports_main(Name, Arity)] of
        [Entry | _] ->
            Entry;
        [] ->
            case [Module || Module <- Modules, exports_main(Module, 1)] of
                [] -> entry_point(Others);
                [Module] -> {Module, main, 1};
                Several -> clause_command:fail("~tw has main/1 in each of ~tw; name one module ~tw", [Name, Several, Name])
            end
    end.

%% Without loading it, which would run its on_load function.
-spec exports_main(module(), arity()) -> boolean().
exports_main(Module, Arity) ->
    case beam_lib:chunks(code:where_is_file(atom_to_list(Module) ++ ".beam"), [exports]) of
        {ok, {_, [{exports, Exports}]}} -> lists:member({main, Arity}, Exports);
        {error, beam_lib, {file_error, _, _}} -> false;
        {error, beam_lib, Reason} -> clause_command:fail("~ts.beam is damaged: ~tw", [Module, element(1, Reason)])
    end.
