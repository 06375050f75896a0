%% Finds the applications of a project directory, as rebar3, erlang.mk, Mix and Gleam lay them out, compiles those
%% that need it and puts all on the code path.
-module(clause_project).
-export([prepare/2]).
-export_type([project/0, application/0, profile/0]).

-type profile() :: run | test | build.
%% `directory` has the sources, and `home` has ebin/ and priv/.
-type application() :: #{name := atom(), directory := file:filename(), home := file:filename(), is_own := boolean(),
                         settings => clause_settings:settings(), needs => [atom()]}.
%% `own` are its own applications, and `main` those of them that no other needs. Both begin with the same one.
-type project() :: #{root := file:filename(), profile := profile(), own := [atom(), ...], main := [atom(), ...]}.

-define(SOURCES, "src/**/*.{erl,yrl,xrl}").
-define(OWN, [".", "apps/*", "lib/*"]).
-define(DEPENDENCIES, ["_checkouts/*", "_build/default/lib/*", "_build/prod/lib/*", "_build/dev/lib/*",
                       "build/prod/erlang/*", "build/dev/erlang/*", "deps/*"]).
%% The files by which a tool is known, how those name an application, and how to compile it.
-define(OTHER_TOOLS, [{["mix.exs", "apps/*/mix.exs"], "(?:\\bapp:|@app)\\s*:(\\w+)", "mix compile"},
                      {["gleam.toml"], "(?m)^name\\s*=\\s*\"(\\w+)\"", "gleam build"}]).

-spec prepare(file:filename(), profile()) -> project().
prepare(Directory, Profile) ->
    Root = resolve(Directory),
    Dependencies = find(Root, ["_build/test/lib/*" || Profile =:= test] ++ ?DEPENDENCIES, false),
    Found = lists:uniq(fun(#{name := Name}) -> Name end, own(Root, Dependencies) ++ Dependencies),
    {Built, Unbuilt} = lists:partition(fun(Application) -> is_built(Application, Dependencies) end, Found),
    ToCompile = dependencies_first(housed(Unbuilt, Root, Profile)),
    Path = [filename:join(Home, Folder) || Folder <- ["consolidated", "ebin"], #{home := Home} <- ToCompile ++ Built],
    code:add_pathsa(lists:reverse(Path), nocache),
    [clause_make:compile(Application, Root, Profile) || Application <- ToCompile],
    Own = [Application || #{is_own := true} = Application <- ToCompile] ++
          [with_needs(Application, []) || #{is_own := true} = Application <- Built],
    Main = main(Own, Root),
    #{root => Root, profile => Profile, own => lists:uniq(Main ++ [Name || #{name := Name} <- Own]), main => Main}.

%% An absolute name that ends in neither "." nor "..", since the last part may have to name the application.
-spec resolve(file:filename()) -> file:filename().
resolve(Directory) ->
    Step = fun(".", Above) -> Above; ("..", [_, _ | _] = Above) -> tl(Above); (Name, Above) -> [Name | Above] end,
    filename:join(lists:reverse(lists:foldl(Step, [], filename:split(filename:absname(Directory))))).

%% Libraries for several languages come with a mix.exs as well as a .app.src.
-spec own(file:filename(), [application()]) -> [application(), ...].
own(Root, Dependencies) ->
    Tools = [Tool || not has(Root, "src/*.app.src"), {[File | _], _, _} = Tool <- ?OTHER_TOOLS, has(Root, File)],
    case {Tools, find(Root, ?OWN, true)} of
        {[Tool | _], _} -> built_by(Tool, Root, Dependencies);
        {_, []} -> clause_failure:fail("~ts is no project: it has nothing of Erlang in src/, ebin/ or apps/", [Root]);
        {_, Applications} -> Applications
    end.

-spec built_by({[string()], string(), string()}, file:filename(), [application()]) -> [application(), ...].
built_by({Files, Pattern, Command}, Root, Built) ->
    Names = [list_to_atom(Name) || Wanted <- Files, File <- filelib:wildcard(Wanted, Root),
                                   Text <- [clause_source:plain(clause_source:read(filename:join(Root, File)))],
                                   {match, [Name]} <- [re:run(Text, Pattern, [{capture, all_but_first, list}])]],
    case [Application#{is_own := true} || #{name := Name} = Application <- Built, lists:member(Name, Names)] of
        [] -> clause_failure:fail("~ts has not been compiled; run '~s' there", [Root, Command]);
        Applications -> Applications
    end.

-spec main([application(), ...], file:filename()) -> [atom(), ...].
main(Own, Root) ->
    Needed = [Name || #{needs := Needs} <- Own, Name <- Needs],
    Choices = [[Name || #{name := Name, directory := Directory} <- Own, Directory =:= Root],
               [Name || #{name := Name} <- Own, not lists:member(Name, Needed)],
               [Name || #{name := Name} <- Own]],
    hd([Choice || [_ | _] = Choice <- Choices]).

-spec find(file:filename(), [string()], boolean()) -> [application()].
find(Root, Patterns, IsOwn) ->
    [#{name => list_to_atom(Name), directory => Directory, home => Directory, is_own => IsOwn}
     || Pattern <- Patterns, Found <- filelib:wildcard(Pattern, Root), Directory <- [resolve(filename:join(Root, Found))],
        Name <- lists:sublist(names(Directory), 1)].

-spec names(file:filename()) -> [string()].
names(Directory) ->
    Described = [filename:basename(File, Suffix) || {Folder, Suffix} <- [{"src/*", ".app.src"}, {"ebin/*", ".app"}],
                                                    File <- filelib:wildcard(Folder ++ Suffix, Directory),
                                                    clause_make:is_source(File)],
    case Described =:= [] andalso (has(Directory, ?SOURCES) orelse has(Directory, "ebin/*.beam")) of
        true -> clause_settings:erlang_mk_name(Directory) ++ [filename:basename(Directory) || Directory =/= "/"] ++ ["app"];
        false -> Described
    end.

%% What another tool has compiled is left alone, if the code server can tell its name from its directory.
-spec is_built(application(), [application()]) -> boolean().
is_built(#{name := Name, directory := Directory, is_own := IsOwn} = Application, Dependencies) ->
    IsOurs = IsOwn andalso not lists:member(Application#{is_own := false}, Dependencies),
    has(Directory, "ebin/*.app") andalso has(Directory, "ebin/*.beam") andalso not (IsOurs andalso has(Directory, ?SOURCES))
        andalso atom_to_list(Name) =:= hd(re:split(filename:basename(Directory), "-[0-9.]+$", [unicode, {return, list}])).

%% The settings at the top of a project hold for all of its own applications.
-spec housed([application()], file:filename(), profile()) -> [application()].
housed([], _, _) ->
    [];
housed(Applications, Root, Profile) ->
    Top = clause_home:top(Root),
    Shared = clause_settings:read(Root),
    House = fun(#{name := Name, directory := Directory, is_own := IsOwn} = Application) ->
        Home = filename:join([Top, Profile, Name]),
        clause_home:make(Home, Directory),
        Settings = [Setting || IsOwn, Setting <- Shared] ++
                   [Setting || Directory =/= Root, Setting <- clause_settings:read(Directory)],
        with_needs(Application#{home := Home}, Settings)
    end,
    lists:map(House, Applications).

-spec with_needs(application(), clause_settings:settings()) -> application().
with_needs(#{name := Name, directory := Directory} = Application, Settings) ->
    Keys = clause_settings:description(Name, Directory),
    Started = [Other || Key <- [applications, included_applications], Other <- proplists:get_value(Key, Keys, [])],
    Application#{settings => Settings, needs => lists:usort(clause_settings:dependencies(Settings) ++ Started) -- [Name]}.

-spec has(file:filename(), string()) -> boolean().
has(Directory, Pattern) -> filelib:wildcard(Pattern, Directory) =/= [].

%% A parse transform may come from a dependency that the application does not name, so its own come last.
-spec dependencies_first([application()]) -> [application()].
dependencies_first(Applications) ->
    {Own, Others} = lists:partition(fun(#{is_own := IsOwn}) -> IsOwn end, Applications),
    sort(Others ++ Own).

-spec sort([application()]) -> [application()].
sort([]) ->
    [];
sort([First | _] = Waiting) ->
    Names = [Name || #{name := Name} <- Waiting],
    Next = hd([Application || #{needs := Needs} = Application <- Waiting, Needs -- Names =:= Needs] ++ [First]),
    [Next | sort(Waiting -- [Next])].
