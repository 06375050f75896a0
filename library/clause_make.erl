%% Brings the compiled form of one application up to date. Contents decide what is stale, not times.
-module(clause_make).
-export([make_home/1, needs/1, compile/2]).

-type application() :: clause_project:application().
%% What a source became, and the digests of all that went into it.
-type outcome() :: {module(), Inputs :: [{file:filename(), binary()}]}.
-type manifest() :: #{file:filename() => outcome()}.
-type job() :: #{source := file:filename(), forms := [tuple()], features := [atom()], transforms := [module()],
                 behaviours := [module()]}.

%% The home is named as the application, and links to its folders, so that code:priv_dir/1 and -include_lib work.
-spec make_home(application()) -> ok.
make_home(#{directory := Directory, home := Home}) ->
    check(Home, filelib:ensure_path(filename:join(Home, "ebin"))),
    Link = fun(Folder) ->
        [Name, Target] = [filename:join(Above, Folder) || Above <- [Home, relative(Directory, Home)]],
        case file:read_link(Name) =/= {ok, Target} andalso filelib:is_dir(filename:join(Directory, Folder)) of
            true -> _ = file:delete(Name), check(Name, file:make_symlink(Target, Name));
            false -> ok
        end
    end,
    lists:foreach(Link, ["priv", "include", "src"]).

%% WASI allows no link to an absolute name.
-spec relative(file:filename(), file:filename()) -> file:filename().
relative(Target, From) -> filename:join(steps(filename:split(Target), filename:split(From))).

-spec steps([string()], [string()]) -> [string()].
steps([Same | Target], [Same | From]) -> steps(Target, From);
steps(Target, From) -> [".." || _ <- From] ++ Target.

-spec needs(application()) -> [atom()].
needs(Application) ->
    Keys = description(Application),
    Declared = [Name || Dependency <- proplists:get_value(deps, settings(Application), []),
                        Name <- [if is_tuple(Dependency) -> element(1, Dependency); true -> Dependency end]],
    Declared ++ proplists:get_value(applications, Keys, []) ++ proplists:get_value(included_applications, Keys, []).

-spec description(application()) -> [tuple()].
description(#{name := Name, directory := Directory}) ->
    Candidates = [filename:join(Directory, lists:concat([Folder, Name, Suffix]))
                  || {Folder, Suffix} <- [{"src/", ".app.src"}, {"ebin/", ".app"}]],
    case [{File, clause_source:consult(File)} || File <- Candidates, filelib:is_regular(File)] of
        [] -> [];
        [{_, [{application, Name, Keys}]} | _] when length(Keys) >= 0 -> Keys;
        [{File, _} | _] -> clause_command:fail("~ts must hold one term, {application, ~tw, [...]}", [File, Name])
    end.

-spec settings(application()) -> [term()].
settings(#{directory := Directory}) ->
    File = filename:join(Directory, "rebar.config"),
    lists:append([clause_source:consult(File) || filelib:is_regular(File)]).

-spec compile(application(), clause_project:profile()) -> ok.
compile(#{directory := Directory, home := Home, is_own := IsOwn} = Application, Profile) ->
    Settings = settings(Application),
    IsTested = IsOwn andalso Profile =:= test,
    Folders = proplists:get_value(src_dirs, Settings, ["src"]) ++ ["test" || IsTested],
    Options = options(Settings, IsOwn, IsTested) ++ [deterministic || Profile =:= build] ++
              [{i, filename:join(Directory, Folder)} || Folder <- ["include" | Folders] ++ ["."]],
    Anchored = [case Option of {i, Folder} -> {i, filename:absname(Folder, Directory)}; _ -> Option end
                || Option <- Options],
    Files = [filename:join(Directory, File) || Folder <- Folders, is_list(Folder),
                                               File <- filelib:wildcard(Folder ++ "/**/*.{erl,yrl,xrl}", Directory),
                                               is_source(File)],
    Sources = [erlang_source(File, Home) || File <- without_generated(Files)],
    Manifest = update(Sources, read_manifest(Home, Anchored), #{}, Anchored, Home),
    Compiled = [Module || _ := {Module, _} <- maps:with(Sources, Manifest)],
    Given = [filename:join(Directory, File) || Sources =:= [], File <- filelib:wildcard("ebin/*.beam", Directory)],
    [write(filename:join([Home, "ebin", filename:basename(File)]), clause_source:read(File)) || File <- Given],
    Modules = lists:sort(Compiled ++ [module_of(File) || File <- Given]),
    [file:delete(filename:join(Home, File)) || File <- filelib:wildcard("ebin/*.beam", Home),
                                               not lists:member(module_of(File), Modules)],
    write_description(Application, Modules).

%% Not what editors and macOS leave behind, nor the data of Common Test.
-spec is_source(file:filename()) -> boolean().
is_source(File) -> hd(filename:basename(File)) =/= $. andalso string:find(File, "_SUITE_data/") =:= nomatch.

-spec module_of(file:filename()) -> module().
module_of(File) -> list_to_atom(filename:rootname(filename:basename(File))).

-spec options([term()], boolean(), boolean()) -> [compile:option()].
options(Settings, IsOwn, IsTested) ->
    OfTests = proplists:get_value(test, proplists:get_value(profiles, Settings, []), []),
    Given = [Option || Source <- [Settings | [OfTests || IsTested]], Option <- proplists:get_value(erl_opts, Source, [])],
    lists:uniq([debug_info, report_errors | [report_warnings || IsOwn]] ++ [{d, 'TEST'} || IsTested] ++
               [Option || Option <- lists:flatmap(fun expand_option/1, Given),
                          IsOwn orelse Option =/= warnings_as_errors]).

-spec expand_option(term()) -> [compile:option()].
expand_option(Option) when element(1, Option) =:= platform_define ->
    [_, Pattern | Definition] = tuple_to_list(Option),
    Platform = lists:concat([erlang:system_info(otp_release), "-", erlang:system_info(system_architecture), "-64"]),
    [list_to_tuple([d | Definition]) || re:run(Platform, Pattern) =/= nomatch];
expand_option(Option) ->
    [Option].

%% Other tools leave the code of a grammar beside it.
-spec without_generated([file:filename()]) -> [file:filename()].
without_generated(Files) ->
    Files -- [filename:rootname(File) ++ ".erl" || File <- Files, filename:extension(File) =/= ".erl"].

-spec erlang_source(file:filename(), file:filename()) -> file:filename().
erlang_source(File, Home) ->
    case filename:extension(File) of
        ".erl" -> File;
        ".yrl" -> generate(yecc, parserfile, File, Home);
        ".xrl" -> generate(leex, scannerfile, File, Home)
    end.

%% A copy of the grammar tells what the code was made from.
-spec generate(yecc | leex, atom(), file:filename(), file:filename()) -> file:filename().
generate(Generator, OutputOption, Grammar, Home) ->
    Copy = filename:join([Home, "generated", filename:basename(Grammar)]),
    Output = filename:rootname(Copy) ++ ".erl",
    Text = clause_source:read(Grammar),
    case file:read_file(Copy) =:= {ok, Text} andalso filelib:is_regular(Output) of
        true ->
            Output;
        false ->
            check(Copy, filelib:ensure_dir(Copy)),
            Generator:file(Grammar, [{OutputOption, Output}]) =:= error andalso stop_for_errors(),
            write(Copy, Text),
            Output
    end.

-spec read_manifest(file:filename(), [compile:option()]) -> manifest().
read_manifest(Home, Options) ->
    Key = manifest_key(Options),
    case file:read_file(filename:join(Home, "manifest")) of
        {ok, <<Key:16/binary, Records/binary>>} -> binary_to_term(Records);
        _ -> #{}
    end.

-spec manifest_key([compile:option()]) -> binary().
manifest_key(Options) ->
    erlang:md5(term_to_binary({module_info(md5), erlang:system_info(version), Options}, [deterministic])).

%% A round compiles what waits for nothing. It can make more stale, by changing a parse transform.
-spec update([file:filename()], manifest(), #{file:filename() => job()}, [compile:option()], file:filename()) ->
          manifest().
update(Sources, Manifest, Known, Options, Home) ->
    case [Source || Source <- Sources, is_stale(maps:get(Source, Manifest, none), Home)] of
        [] ->
            Manifest;
        Stale ->
            Unknown = [Source || Source <- Stale, not is_map_key(Source, Known)],
            Scanned = in_parallel(fun(Source) -> {Source, scan(Source, Options)} end, Unknown),
            Jobs = maps:merge(Known, maps:from_list(Scanned)),
            Ready = ready([map_get(Source, Jobs) || Source <- Stale]),
            Outcomes = in_parallel(fun(Job) -> run(Job, Options, Home) end, Ready),
            Updated = maps:merge(Manifest, #{Source => Record || {Source, Record} <- Outcomes}),
            write(filename:join(Home, "manifest"), [manifest_key(Options), term_to_binary(Updated)]),
            lists:member(error, Outcomes) andalso stop_for_errors(),
            update(Sources -- [Source || {Source, _} <- Outcomes], Updated, Jobs, Options, Home)
    end.

-spec is_stale(outcome() | none, file:filename()) -> boolean().
is_stale(none, _) ->
    true;
is_stale({Module, Inputs}, Home) ->
    not filelib:is_regular(beam_file(Home, Module)) orelse
        lists:any(fun({File, Digest}) -> digest(File) =/= Digest end, Inputs).

-spec digest(file:filename()) -> binary().
digest(File) ->
    case file:read_file(File) of
        {ok, Contents} -> erlang:md5(Contents);
        {error, _} -> <<>>
    end.

-spec beam_file(file:filename(), module()) -> file:filename().
beam_file(Home, Module) -> filename:join([Home, "ebin", atom_to_list(Module) ++ ".beam"]).

-spec scan(file:filename(), [compile:option()]) -> job().
scan(Source, Options) ->
    {Forms, Features} = clause_source:forms(Source, clause_source:read(Source), Options),
    Stated = lists:flatten([Value || {attribute, _, compile, Value} <- Forms]),
    #{source => Source, forms => Forms, features => Features,
      transforms => [Module || {Kind, Module} <- Stated ++ Options, Kind =:= parse_transform orelse Kind =:= core_transform],
      behaviours => [Module || {attribute, _, Kind, Module} <- Forms, Kind =:= behaviour orelse Kind =:= behavior]}.

%% Modules without transforms go first, as a transform may call them.
-spec ready([job(), ...]) -> [job(), ...].
ready(Jobs) ->
    Pending = [module_of(Source) || #{source := Source} <- Jobs],
    Free = [Job || #{transforms := Transforms, behaviours := Behaviours} = Job <- Jobs,
                   Needs <- [Transforms ++ Behaviours], Needs -- Pending =:= Needs],
    hd([Choice || [_ | _] = Choice <- [[Job || #{transforms := []} = Job <- Free], Free, Jobs]]).

-spec run(job(), [compile:option()], file:filename()) -> {file:filename(), outcome()} | error.
run(#{source := Source, forms := Forms, features := Features, transforms := Transforms}, Options, Home) ->
    Files = [File || {attribute, _, file, {File, _}} <- Forms] ++
            [Beam || Transform <- Transforms, Beam <- [code:which(Transform)], is_list(Beam)],
    Inputs = [{filename:absname(File), digest(File)} || File <- lists:usort([Source | Files])],
    Portable = case lists:member(deterministic, Options) of
                   true -> lists:map(fun without_directory/1, Forms);
                   false -> Forms
               end,
    case compile:forms(Portable, [{source, Source}, {features, Features} | Options]) of
        {ok, Module, Beam} -> write(beam_file(Home, Module), Beam), {Source, {Module, Inputs}};
        error -> error
    end.

-spec without_directory(tuple()) -> tuple().
without_directory({attribute, Anno, file, {File, Line}}) -> {attribute, Anno, file, {filename:basename(File), Line}};
without_directory(Form) -> Form.

-spec write_description(application(), [module()]) -> ok.
write_description(#{name := Name, home := Home} = Application, Modules) ->
    Defaults = [{description, ""}, {vsn, "0"}, {registered, []}, {applications, [kernel, stdlib]}],
    %% A version such as `git` is for rebar3 to work out.
    Given = [Key || Key <- description(Application), element(1, Key) =/= vsn orelse is_list(element(2, Key))],
    Keys = lists:ukeysort(1, [{modules, Modules} | Given] ++ Defaults),
    File = filename:join([Home, "ebin", atom_to_list(Name) ++ ".app"]),
    case file:consult(File) of
        {ok, [{application, Name, Keys}]} -> ok;
        _ -> write(File, unicode:characters_to_binary(io_lib:format("~tp.~n", [{application, Name, Keys}])))
    end.

-spec in_parallel(fun((Item) -> Result), [Item]) -> [Result].
in_parallel(Function, Items) ->
    {First, Rest} = lists:split(min(erlang:system_info(schedulers_online), length(Items)), Items),
    Start = fun(Item) -> spawn_monitor(fun() -> exit({done, Function(Item)}) end) end,
    gather(lists:map(Start, First), Rest, Start).

-spec gather([{pid(), reference()}], [Item], fun((Item) -> {pid(), reference()})) -> [term()].
gather([], _, _) ->
    [];
gather([{Pid, Monitor} | Running], Waiting, Start) ->
    receive
        {'DOWN', Monitor, process, Pid, {done, Result}} ->
            {Next, Rest} = lists:split(min(1, length(Waiting)), Waiting),
            [Result | gather(Running ++ lists:map(Start, Next), Rest, Start)];
        {'DOWN', Monitor, process, Pid, Reason} ->
            exit(Reason)
    end.

-spec write(file:filename(), iodata()) -> ok.
write(File, Contents) -> clause_command:replace_file(File, Contents, fun(_) -> ok end).

-spec check(file:filename(), ok | {error, term()}) -> ok.
check(File, Outcome) -> clause_command:check("write", File, Outcome).

-spec stop_for_errors() -> no_return().
stop_for_errors() -> clause_command:fail("there were compilation errors", []).
