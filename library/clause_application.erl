%% Starts an application, and runs its main function if it has one.
-module(clause_application).
-export([run/2, run_named/2, start_built/0, install/2, modules/1, entry_point/1, plan/3]).
-export_type([entry_point/0]).

-type entry_point() :: {module(), atom(), 0 | 1} | none.

%% Bundles for the web outlive the runtime that made them. A plan that older ones would misread gets a new number.
-define(PLAN_FORMAT, 1).
-define(PLAN_FORMAT_WITH_TEMPLATES, 2).

%% These three return if the application is to stay up.

-spec run(clause_project:project(), [string()]) -> ok.
run(#{own := Own, main := Main} = Project, Arguments) ->
    clause_configuration:put_in_force(clause_configuration:read(Project)),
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
-spec plan([atom()], entry_point(), clause_configuration:configuration()) -> {string(), binary()}.
plan(Names, Entry, Configuration) ->
    Format = case lists:any(fun is_map/1, Configuration) of true -> ?PLAN_FORMAT_WITH_TEMPLATES; false -> ?PLAN_FORMAT end,
    Plan = #{format => Format, applications => Names, entry_point => Entry, configuration => Configuration},
    {"launch", term_to_binary(Plan, [deterministic])}.

%% Unpacks what `clause build --target web` has made, and starts its applications. Gives the main module, or else
%% the name of the main application. The instance outlives them.
-spec install(binary(), file:filename()) -> {ok, atom()} | {error, unicode:chardata()}.
install(Zip, Library) ->
    maybe
        {ok, Files} ?= clause_program_file:unzip(Zip),
        [Plan | _] ?= [Contents || {File, Contents} <- Files, tl(filename:split(File)) =:= ["launch"]],
        #{format := Format, configuration := Configuration, applications := Names, entry_point := Entry} ?=
            binary_to_term(Plan),
        true ?= Format =< ?PLAN_FORMAT_WITH_TEMPLATES orelse #{},
        {ok, Settings} ?= clause_configuration:filled_in(Configuration),
        ok ?= filelib:ensure_path(Library),
        {ok, Paths} ?= zip:extract(Zip, [{cwd, Library}]),
        Code = [Path || Path <- Paths, filename:basename(filename:dirname(Path)) =:= "ebin"],
        code:add_pathsa(lists:uniq(lists:map(fun filename:dirname/1, Code))),
        [upgrade(list_to_atom(filename:basename(Path, ".beam"))) || Path <- Code, filename:extension(Path) =:= ".beam"],
        clause_configuration:put_in_force(Settings),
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
    clause_configuration:put_in_force(Configuration),
    launch(Names, Entry, Arguments).

-spec launch([atom()], entry_point(), [string()]) -> ok.
launch(Names, Entry, Arguments) ->
    %% As in a release, the end of an application is the end of the system.
    case start(Names, permanent) of
        ok -> ok;
        {error, Message} -> flush_log(), clause_failure:fail("~ts", [Message])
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
                Several -> clause_failure:fail("~tw has main/1 in each of ~tw; name one module ~tw", [Name, Several, Name])
            end
    end.

%% Without loading it, which would run its on_load function.
-spec exports_main(module(), arity()) -> boolean().
exports_main(Module, Arity) ->
    case beam_lib:chunks(code:where_is_file(atom_to_list(Module) ++ ".beam"), [exports]) of
        {ok, {_, [{exports, Exports}]}} -> lists:member({main, Arity}, Exports);
        {error, beam_lib, {file_error, _, _}} -> false;
        {error, beam_lib, Reason} -> clause_failure:fail("~ts.beam is damaged: ~tw", [Module, element(1, Reason)])
    end.
