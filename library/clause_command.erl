%% What the command line means if its first word is no file: a command, a project, an application or a module.
-module(clause_command).
-export([run/2, licenses/0, notices/0]).

%% Returns if the program is to stay up; `unknown` if there is nothing by that name.
-spec run(string(), [string()]) -> ok | unknown.
run(Name, Arguments) ->
    %% init gives a tuple for an argument that it cannot decode.
    lists:member(Name, ["compile", "test", "build"]) andalso lists:any(fun is_tuple/1, Arguments) andalso
        clause_failure:fail("an argument is not UTF-8; rename the file, or give the flag +fnl", []),
    obey(Name, Arguments).

-spec obey(string(), [string()]) -> ok | unknown.
obey("compile", Arguments) ->
    {ok, Directory} = file:get_cwd(),
    Output = group_leader(),
    %% erl_compile writes dependencies to the device that it finds under this key.
    case quietly(fun() -> put(standard_io, Output), erl_compile:compile(for_erlc(Arguments), Directory) end) of
        ok -> halt(0);
        {error, Message} -> io:put_chars(standard_error, Message), halt(1);
        {crash, Crash} -> clause_failure:fail("the compiler crashed: ~tp", [Crash])
    end;
obey("test", []) ->
    test(".", []);
obey("test", [[$- | _] = Option | _]) ->
    clause_failure:fail("test has no option ~ts; EUnit takes its own from the variable EUNIT", [Option]);
obey("test", [Directory | Modules]) ->
    case filelib:is_dir(Directory) of
        true -> test(Directory, Modules);
        false -> test(".", [Directory | Modules])
    end;
obey("build", Arguments) ->
    quietly(fun() -> clause_build:main(Arguments) end),
    halt(0);
obey("licenses", []) ->
    licenses();
obey(Name, Arguments) ->
    case filelib:is_dir(Name) of
        true -> clause_application:run(prepare(Name, run), Arguments);
        false -> clause_application:run_named(Name, Arguments)
    end.

%% A built program gets here by ERL_FLAGS.
-spec licenses() -> no_return().
licenses() ->
    ok = io:setopts([{encoding, latin1}]),
    file:write(standard_io, notices()) =:= ok orelse clause_failure:fail("cannot write to standard output", []),
    halt(0).

%% The npm package has them with the bare runtimes rather than in a pack.
-spec notices() -> binary().
notices() ->
    Packed = filename:join(code:lib_dir(), "clause/priv/NOTICES.txt"),
    clause_source:read(case filelib:is_regular(Packed) of
                           true -> Packed;
                           false -> filename:join(os:getenv("CLAUSE_RUNTIMES", "."), "NOTICES.txt")
                       end).

%% The generators of parsers refuse an option that they do not know.
-spec for_erlc([string()]) -> [string()].
for_erlc(Arguments) ->
    Kinds = [Kind || Word <- Arguments, filelib:is_regular(Word), Kind <- [filename:extension(Word)]],
    ["+{parse_transform,clause_source}" || lists:usort(Kinds) =:= [".erl"]] ++ without_paths(Arguments).

%% erlc acts on these two itself.
-spec without_paths([string()]) -> [string()].
without_paths(["-pa", Folder | Rest]) -> _ = code:add_patha(Folder), without_paths(Rest);
without_paths(["-pz", Folder | Rest]) -> _ = code:add_pathz(Folder), without_paths(Rest);
without_paths([Word | Rest]) -> [Word | without_paths(Rest)];
without_paths([]) -> [].

-spec prepare(file:filename(), clause_project:profile()) -> clause_project:project().
prepare(Directory, Profile) ->
    quietly(fun() -> clause_project:prepare(Directory, Profile) end).

-spec test(file:filename(), [string()]) -> no_return().
test(Directory, Chosen) ->
    #{own := Own} = Project = prepare(Directory, test),
    clause_configuration:put_in_force(clause_configuration:read(Project)),
    All = [Module || Name <- Own, Module <- clause_application:modules(Name)],
    %% EUnit runs the tests in NAME_tests together with those of NAME.
    Implied = [list_to_atom(atom_to_list(Module) ++ "_tests") || Module <- All],
    clause_failure:check("enter", Directory, file:set_cwd(Directory)),
    Outcome = eunit:test(case Chosen of [] -> All -- Implied; _ -> lists:map(fun list_to_atom/1, Chosen) end),
    halt(if Outcome =:= ok -> 0; true -> 1 end).

%% In a process of its own, whose output goes to standard error: standard output is for the program.
-spec quietly(fun(() -> Result)) -> Result.
quietly(Work) ->
    Run = fun() -> group_leader(whereis(standard_error), self()), exit({done, Work()}) end,
    {Pid, Monitor} = spawn_monitor(Run),
    receive
        {'DOWN', Monitor, process, Pid, {done, Result}} -> Result;
        {'DOWN', Monitor, process, Pid, Reason} -> clause_failure:fail("~tp", [Reason])
    end.
