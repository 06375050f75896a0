%% Finds the applications of a project directory, as rebar3, erlang.mk, Mix and Gleam lay them out, compiles those
%% that need it and puts all on the code path.
-module(clause_project).
-export([prepare/2]).
-export_type([project/0, application/0, profile/0]).

-type profile() :: run | test | build.
%% `directory` has the sources, and `home` has ebin/ and priv/.
-type application() :: #{name := atom(), directory := file:filename(), home := file:filename(),
                         is_own := boolean(), is_built => true}.
%% The main application is the first.
-type project() :: #{root := file:filename(), applications := [application(), ...]}.

-define(SOURCES, "src/**/*.{erl,yrl,xrl}").
-define(OWN, ["apps/*", "lib/*"]).
-define(DEPENDENCIES, ["_checkouts/*", "_build/default/lib/*", "_build/prod/lib/*", "_build/dev/lib/*",
                       "build/prod/erlang/*", "build/dev/erlang/*", "deps/*"]).
%% The file by which a tool is known, how that names the application, and how to compile it.
-define(OTHER_TOOLS, [{"mix.exs", "app:\\s*:(\\w+)", "mix compile"},
                      {"gleam.toml", "(?m)^name\\s*=\\s*\"(\\w+)\"", "gleam build"}]).

-spec prepare(file:filename(), profile()) -> project().
prepare(Directory, Profile) ->
    Root = filename:absname(Directory),
    Dependencies = find(Root, ["_build/test/lib/*" || Profile =:= test] ++ ?DEPENDENCIES, false),
    Found = lists:uniq(fun(#{name := Name}) -> Name end, own(Root, Dependencies) ++ Dependencies),
    Output = filename:join([Root, "_build", "clause", Profile]),
    Applications = [housed(Application, Output) || Application <- Found],
    ToCompile = [Application || #{directory := Sources, home := Home} = Application <- Applications, Sources =/= Home],
    lists:foreach(fun clause_make:make_home/1, ToCompile),
    Path = [filename:join(Home, Folder) || Folder <- ["consolidated", "ebin"], #{home := Home} <- Applications],
    code:add_pathsa(lists:reverse(Path), nocache),
    [clause_make:compile(Application, Profile) || Application <- dependencies_first(ToCompile)],
    #{root => Root, applications => Applications}.

-spec own(file:filename(), [application()]) -> [application(), ...].
own(Root, Dependencies) ->
    case [Tool || {File, _, _} = Tool <- ?OTHER_TOOLS, filelib:is_regular(filename:join(Root, File))] of
        [Tool | _] -> [built_by(Tool, Root, Dependencies)];
        [] -> main_first(Root, find(Root, ["." | ?OWN], true))
    end.

-spec built_by({string(), string(), string()}, file:filename(), [application()]) -> application().
built_by({File, Pattern, Command}, Root, Built) ->
    Text = clause_source:read(filename:join(Root, File)),
    Names = [list_to_atom(Name) || {match, [Name]} <- [re:run(Text, Pattern, [{capture, all_but_first, list}])]],
    case [Application || #{name := Name} = Application <- Built, [Name] =:= Names] of
        [Application | _] -> Application#{is_own := true, is_built => true};
        [] -> clause_command:fail("~ts has not been compiled; run '~s' there", [Root, Command])
    end.

%% Of several, the main one is that which no other needs.
-spec main_first(file:filename(), [application()]) -> [application(), ...].
main_first(Root, []) ->
    clause_command:fail("~ts is no project: it has no Erlang source or application in src/, ebin/ or apps/", [Root]);
main_first(Root, [#{directory := Root} | _] = Applications) ->
    Applications;
main_first(_, Applications) ->
    lists:reverse(dependencies_first(Applications)).

-spec find(file:filename(), [string()], boolean()) -> [application()].
find(Root, Patterns, IsOwn) ->
    [#{name => list_to_atom(Name), directory => Directory, home => Directory, is_own => IsOwn}
     || Pattern <- Patterns, Found <- filelib:wildcard(Pattern, Root), Directory <- [filename:absname(Found, Root)],
        Name <- lists:sublist(names(Directory), 1)].

-spec names(file:filename()) -> [string()].
names(Directory) ->
    [filename:basename(File, ".app.src") || File <- filelib:wildcard("src/*.app.src", Directory)] ++
    [filename:basename(File, ".app") || File <- filelib:wildcard("ebin/*.app", Directory)] ++
    [last_name(Directory) || has(Directory, ?SOURCES) orelse has(Directory, "ebin/*.beam")].

%% As in "shop" for "/work/shop/test/..".
-spec last_name(file:filename()) -> string().
last_name(Directory) ->
    Step = fun("..", [_ | Above]) -> Above; (Name, Above) -> [Name | Above] end,
    case lists:foldl(Step, [], filename:split(Directory)) of
        [Name, _ | _] -> Name;
        _ -> "app"
    end.

%% A dependency that its own tool has compiled is left alone.
-spec housed(application(), file:filename()) -> application().
housed(#{is_built := true} = Application, _) ->
    Application;
housed(#{name := Name, directory := Directory, is_own := IsOwn} = Application, Output) ->
    IsBuilt = has(Directory, "ebin/*.app") andalso has(Directory, "ebin/*.beam"),
    case IsBuilt andalso not (IsOwn andalso has(Directory, ?SOURCES))
         andalso lists:prefix(atom_to_list(Name), filename:basename(Directory)) of
        true -> Application;
        false -> Application#{home := filename:join(Output, Name)}
    end.

-spec has(file:filename(), string()) -> boolean().
has(Directory, Pattern) -> filelib:wildcard(Pattern, Directory) =/= [].

%% A parse transform may come from a dependency that the application does not name, so its own come last.
-spec dependencies_first([application()]) -> [application()].
dependencies_first(Applications) ->
    {Own, Others} = lists:partition(fun(#{is_own := IsOwn}) -> IsOwn end, Applications),
    sort([{Application, clause_make:needs(Application)} || Application <- Others ++ Own]).

-spec sort([{application(), [atom()]}]) -> [application()].
sort([]) ->
    [];
sort([First | _] = Waiting) ->
    Names = [Name || {#{name := Name}, _} <- Waiting],
    {Next, _} = Chosen = hd([Entry || {_, Needs} = Entry <- Waiting, Needs -- Names =:= Needs] ++ [First]),
    [Next | sort(Waiting -- [Chosen])].
