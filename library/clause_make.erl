%% Brings the compiled form of one application up to date. Contents decide what is stale, not times.
-module(clause_make).
-export([compile/3, is_source/1]).

-type application() :: clause_project:application().
%% What a source became, and the digests of its .beam file and of all that went into that.
-type outcome() :: {module(), Digests :: [{file:filename(), binary()}]}.
-type manifest() :: #{file:filename() => outcome()}.
-type job() :: #{source := file:filename(), forms := [tuple()], features := [atom()], files := [file:filename()],
                 transforms := [module()], behaviours := [module()]}.

%% They would change the shape of the compiler's answer.
-define(UNWANTED_OPTIONS, [return, return_errors, return_warnings]).
-define(WARNINGS_NOTE, "clause: ~ts has warnings; going on despite warnings_as_errors, "
                       "which only ERL_COMPILER_OPTIONS can enforce~n").

-spec compile(application(), Root :: file:filename(), clause_project:profile()) -> ok.
compile(#{directory := Directory, home := Home, is_own := IsOwn, settings := Settings} = Application, Root, Profile) ->
    IsTested = IsOwn andalso Profile =:= test,
    Folders = clause_settings:source_folders(Settings, IsTested),
    Files = [File || Folder <- Folders, File <- filelib:wildcard(Folder ++ "/**/*.{erl,yrl,xrl,hrl}", Directory),
                     is_source(File)],
    {Headers, Code} = lists:partition(fun(File) -> filename:extension(File) =:= ".hrl" end, Files),
    %% Only the project's own warnings are shown.
    Stated = [Option || Option <- clause_settings:compiler_options(Settings, IsTested),
                        IsOwn orelse Option =/= warnings_as_errors],
    Includes = [Folder || {i, Folder} <- Stated] ++ ["include" | Folders] ++
               lists:map(fun filename:dirname/1, Headers) ++ ["."],
    Options = lists:uniq([debug_info, report_errors] ++ [report_warnings || IsOwn] ++
                         [deterministic || Profile =:= build] ++
                         [{i, filename:absname(Folder, Base)} || Base <- [Directory | [Root || IsOwn]], Folder <- Includes] ++
                         [Option || Option <- Stated, not lists:member(Option, ?UNWANTED_OPTIONS), not is_include(Option)]),
    Sources = [erlang_source(filename:join(Directory, File), Home) || File <- without_generated(Code)],
    check_names(Sources),
    Manifest = update(Sources, read_manifest(Home, Options), #{}, Options, Home),
    Compiled = [Module || _ := {Module, _} <- maps:with(Sources, Manifest)],
    Given = [filename:join(Directory, File) || Sources =:= [], File <- filelib:wildcard("ebin/*.beam", Directory)],
    [clause_home:write(filename:join([Home, "ebin", filename:basename(File)]), clause_source:read(File)) || File <- Given],
    Modules = lists:sort(Compiled ++ [module_of(File) || File <- Given]),
    [file:delete(filename:join(Home, File)) || File <- filelib:wildcard("ebin/*.beam", Home),
                                               not lists:member(module_of(File), Modules)],
    write_description(Application, Modules).

%% Not what editors and macOS leave behind, nor the suites of Common Test and their data.
-spec is_source(file:filename()) -> boolean().
is_source(File) ->
    hd(filename:basename(File)) =/= $. andalso string:find(File, "_SUITE_data/") =:= nomatch
        andalso not lists:suffix("_SUITE.erl", File).

-spec is_include(compile:option()) -> boolean().
is_include({i, _}) -> true;
is_include(_) -> false.

-spec check_names([file:filename()]) -> ok.
check_names(Sources) ->
    [clause_failure:fail("~ts and ~ts are both the module ~tw", [First, Second, Module])
     || Module := [First, Second | _] <- maps:groups_from_list(fun module_of/1, Sources)],
    ok.

-spec module_of(file:filename()) -> module().
module_of(File) -> list_to_atom(filename:rootname(filename:basename(File))).

%% Other tools leave the code of a grammar beside it.
-spec without_generated([file:filename()]) -> [file:filename()].
without_generated(Files) ->
    lists:uniq(Files) -- [filename:rootname(File) ++ ".erl" || File <- Files, filename:extension(File) =/= ".erl"].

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
    Saved = clause_source:read(Grammar),
    Text = clause_source:plain(Saved),
    case file:read_file(Copy) =:= {ok, Text} andalso filelib:is_regular(Output) of
        true ->
            Output;
        false ->
            clause_failure:check("write", Copy, filelib:ensure_dir(Copy)),
            Input = case Text of
                        Saved -> Grammar;
                        _ -> Plain = filename:join([Home, "generated", "plain_" ++ filename:basename(Grammar)]),
                             clause_home:write(Plain, Text),
                             Plain
                    end,
            Generator:file(Input, [{OutputOption, Output}, {deterministic, true}]) =:= error andalso stop_for_errors(),
            clause_home:write(Copy, Text),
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
    erlang:md5(term_to_binary({module_info(md5), erlang:system_info(version), Options, os:getenv("ERL_COMPILER_OPTIONS")},
                              [deterministic])).

%% A round compiles what waits for nothing. It can make more stale, by changing a parse transform.
-spec update([file:filename()], manifest(), #{file:filename() => job()}, [compile:option()], file:filename()) ->
          manifest().
update(Sources, Manifest, Known, Options, Home) ->
    case [Source || Source <- Sources, is_stale(maps:get(Source, Manifest, none))] of
        [] ->
            Manifest;
        Stale ->
            Unknown = [Source || Source <- Stale, not is_map_key(Source, Known)],
            Scanned = in_parallel(fun(Source) -> {Source, scan(Source, Options)} end, Unknown),
            Jobs = maps:merge(Known, maps:from_list(Scanned)),
            Ready = ready([map_get(Source, Jobs) || Source <- Stale]),
            Outcomes = in_parallel(fun(Job) -> run(Job, Options, Home) end, Ready),
            Updated = maps:merge(Manifest, #{Source => Record || {Source, Record} <- Outcomes}),
            clause_home:write(filename:join(Home, "manifest"), [manifest_key(Options), term_to_binary(Updated)]),
            lists:member(error, Outcomes) andalso stop_for_errors(),
            update(Sources -- [Source || {Source, _} <- Outcomes], Updated, Jobs, Options, Home)
    end.

-spec is_stale(outcome() | none) -> boolean().
is_stale(none) -> true;
is_stale({_, Digests}) -> lists:any(fun({File, Digest}) -> digest(File) =/= Digest end, Digests).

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
    Text = clause_source:read(Source),
    {Located, Features} = clause_source:forms(Source, Text, Options -- [deterministic]),
    %% Those forms tell where the headers are, and these must not.
    {Forms, _} = case lists:member(deterministic, Options) andalso not lists:keymember(error, 1, Located) of
                     true -> clause_source:forms(Source, Text, Options);
                     false -> {Located, Features}
                 end,
    Stated = lists:flatten([Value || {attribute, _, compile, Value} <- Forms]),
    #{source => Source, forms => Forms, features => Features,
      files => [Source | [File || {attribute, _, file, {File, _}} <- Located]],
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
run(#{source := Source, forms := Forms, features := Features, files := Files, transforms := Transforms}, Options, Home) ->
    Beams = [Beam || Transform <- Transforms, Beam <- [code:which(Transform)], is_list(Beam)],
    Inputs = [{filename:absname(File), digest(File)} || File <- lists:usort(Files ++ Beams)],
    Module = module_of(Source),
    %% Each release of OTP brings new warnings, which must not keep older code from running.
    IsStrict = lists:member(warnings_as_errors, Options),
    Lenient = [Option || Option <- Options, Option =/= warnings_as_errors],
    case compile:forms(Forms, [return_warnings, {source, Source}, {features, Features} | Lenient]) of
        {ok, Module, Beam, Warnings} ->
            IsStrict andalso Warnings =/= [] andalso io:format(?WARNINGS_NOTE, [Source]),
            clause_home:write(beam_file(Home, Module), Beam),
            {Source, {Module, [{beam_file(Home, Module), erlang:md5(Beam)} | Inputs]}};
        {ok, Other, _, _} -> io:format("~ts: the module ~tw must be in a file of that name~n", [Source, Other]), error;
        killed -> io:format("~ts: the compiler ran out of memory~n", [Source]), error;
        error -> error
    end.

-spec write_description(application(), [module()]) -> ok.
write_description(#{name := Name, directory := Directory, home := Home}, Modules) ->
    Defaults = [{description, ""}, {vsn, "0"}, {registered, []}, {applications, [kernel, stdlib]}],
    %% A version such as `git` is for rebar3 to work out.
    Given = [Key || Key <- clause_settings:description(Name, Directory),
                    element(1, Key) =/= vsn orelse is_list(element(2, Key))],
    Keys = lists:ukeysort(1, [{modules, Modules} | Given] ++ Defaults),
    File = filename:join([Home, "ebin", atom_to_list(Name) ++ ".app"]),
    case file:consult(File) of
        {ok, [{application, Name, Keys}]} -> ok;
        _ -> clause_home:write(File, unicode:characters_to_binary(io_lib:format("~tp.~n", [{application, Name, Keys}])))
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

-spec stop_for_errors() -> no_return().
stop_for_errors() -> clause_failure:fail("there were compilation errors", []).
