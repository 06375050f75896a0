%% Gathers what a built program is made of: its applications, those that they need, and a plan for launching it.
-module(clause_bundle).
-export([of_program/1, with_needs/2, of_library/1, files/1, own_modules/1, missing_calls/2]).
-export_type([bundled/0]).

%% `files` are relative to `folder`, which is as in "stdlib-8.0".
-type bundled() :: #{name := atom(), folder := string(), files := [{string(), binary()}],
                     kind := own | dependency | library}.

-define(STARTERS, [start, ensure_started, ensure_all_started]).
%% They are there to compile, although their applications do not name the compiler.
-define(COMPILING, [asn1ct, c]).
%% It serves `gleam run`, and calls Gleam's library whether the project has that or not.
-define(GLEAM_RUNNER, "@@main.beam").

%% The program's own applications, the main one first.
-spec of_program(string()) -> [bundled(), ...].
of_program(Path) ->
    case {filelib:is_dir(Path), filelib:is_regular(Path)} of
        {true, _} -> of_project(clause_project:prepare(Path, build));
        {_, true} -> of_script(Path);
        _ -> of_name(Path)
    end.

-spec of_project(clause_project:project()) -> [bundled(), ...].
of_project(#{own := Own, main := Main} = Project) ->
    planned([read(Name, own) || Name <- Own], clause_application:entry_point(Main),
            clause_configuration:read(Project)).

-spec of_name(string()) -> [bundled(), ...].
of_name(Text) ->
    case {code:where_is_file(Text ++ ".app"), code:where_is_file(Text ++ ".beam")} of
        {[_ | _], _} -> planned([read(list_to_atom(Text), own)], clause_application:entry_point([list_to_atom(Text)]), []);
        {_, [_ | _] = Beam} -> of_program(Beam);
        _ -> clause_failure:fail("~ts is no file, project, application or module", [Text])
    end.

-spec of_script(file:filename()) -> [bundled(), ...].
of_script(Path) ->
    case clause_program_file:read(Path) of
        {ok, Form} -> of_script(Path, Form);
        {_, Message} -> clause_failure:fail("~ts", [Message])
    end.

-spec of_script(file:filename(), clause_program_file:form()) -> [bundled(), ...].
of_script(Path, {beam, Beam}) ->
    Module = clause_failure:check(clause_program_file:module_in(Path, Beam)),
    of_files(Path, Module, [{atom_to_list(Module) ++ ".beam", Beam}]);
of_script(Path, {archive, Zip}) ->
    Files = clause_failure:check(clause_program_file:files_in(Path, Zip)),
    {ok, Sections} = escript:extract(Path, []),
    Words = string:lexemes(lists:append([Text || {emu_args, [_ | _] = Text} <- Sections]), " "),
    Main = case lists:dropwhile(fun(Word) -> Word =/= "-escript" end, Words) of
               [_, "main", Name | _] -> Name;
               _ -> filename:basename(Path, ".escript")
           end,
    of_files(Path, list_to_atom(Main), Files).

%% A script starts no application. Its loose modules become one that is named as the file.
-spec of_files(file:filename(), module(), [{string(), binary()}]) -> [bundled(), ...].
of_files(Path, Main, Files) ->
    Name = filename:rootname(filename:basename(Path)),
    Place = fun({File, Contents}) ->
        case filename:split(File) of
            [Loose] -> {Name, {"ebin/" ++ Loose, Contents}};
            [Folder | Rest] -> {Folder, {filename:join(Rest), Contents}}
        end
    end,
    Empty = unicode:characters_to_binary(io_lib:format("{application, ~tw, []}.~n", [list_to_atom(Name)])),
    Placed = lists:map(Place, Files ++ [{Name ++ ".app", Empty}]),
    Bundled = [#{name => list_to_atom(hd(string:split(Folder, "-", trailing))), folder => Folder, kind => own,
                 files => [stripped(File) || File <- lists:ukeysort(1, [File || {In, File} <- Placed, In =:= Folder])]}
               || Folder <- lists:uniq([Name | [Folder || {Folder, _} <- Placed]])],
    Exports = [Export || Beam <- beams(Bundled), {ok, {Module, [{exports, All}]}} <- [beam_lib:chunks(Beam, [exports])],
                         Module =:= Main, Export <- All],
    {Function, Arity} =
        clause_failure:check(clause_program_file:entry_point(Path, fun(Entry) -> lists:member(Entry, Exports) end)),
    [#{files := Own} = First | Others] = Bundled,
    [First#{name := list_to_atom(Name), files := [clause_application:plan([], {Main, Function, Arity}, []) | Own]} | Others].

-spec planned([bundled(), ...], clause_application:entry_point(), clause_configuration:configuration()) ->
          [bundled(), ...].
planned([#{files := Files} = Main | Others] = Own, Entry, Configuration) ->
    [Main#{files := [clause_application:plan([Name || #{name := Name} <- Own], Entry, Configuration) | Files]} | Others].

%% Adds the applications that these name or whose modules they call, and so on. What is on ERL_LIBS comes for a
%% call only if that is the program's own: one of Elixir's would bring all of its tools.
-spec with_needs([bundled()], [atom()]) -> [bundled()].
with_needs(Bundled, More) ->
    Present = [Name || #{name := Name} <- Bundled],
    [ByOwn, ByOthers] = [lists:usort([Module || Application <- Bundled, map_get(kind, Application) =:= Kind,
                                                {_, Module} <- calls(Application)]) -- own_modules(Bundled)
                         || Kind <- [own, dependency]],
    Started = [Name || #{kind := own} = Application <- Bundled, Beam <- beams([Application]), Name <- started_by(Beam)],
    Wanted = More ++ Started ++ lists:flatmap(fun named_needs/1, Bundled) ++ lists:flatmap(fun application_of/1, ByOwn) ++
             [compiler || Module <- ByOwn, lists:member(Module, ?COMPILING)] ++
             [Name || Name <- lists:flatmap(fun application_of/1, ByOthers), not is_installed(Name)],
    case {lists:usort(Wanted) -- Present, lists:flatmap(fun loose_module/1, ByOwn)} of
        {[], []} ->
            Bundled;
        {New, Loose} ->
            [#{files := Files} = Main | Others] = Bundled,
            with_needs([Main#{files := Files ++ Loose} | Others] ++ [read(Name, dependency) || Name <- New], [])
    end.

%% One that is on the code path, but in no application, joins the main one.
-spec loose_module(module()) -> [{string(), binary()}].
loose_module(Module) ->
    Name = atom_to_list(Module) ++ ".beam",
    [stripped({"ebin/" ++ Name, clause_source:read(Beam)})
     || application_of(Module) =:= [], [_ | _] = Beam <- [code:where_is_file(Name)],
        not lists:prefix(code:lib_dir(), Beam)].

-spec is_installed(atom()) -> boolean().
is_installed(Name) ->
    Folders = [filename:absname(Folder) || Folder <- string:lexemes(os:getenv("ERL_LIBS", ""), ":")],
    lists:member(filename:absname(filename:dirname(home(Name))), Folders).

-spec named_needs(bundled()) -> [atom()].
named_needs(#{name := Name, files := Files}) ->
    Keys = [Key || {File, Text} <- Files, File =:= "ebin/" ++ atom_to_list(Name) ++ ".app",
                   {application, _, Keys} <- clause_source:terms(File, Text), Key <- Keys],
    Absent = [Other || Other <- proplists:get_value(optional_applications, Keys, []), not is_list(code:lib_dir(Other))],
    (proplists:get_value(applications, Keys, []) ++ proplists:get_value(included_applications, Keys, [])) -- Absent.

%% A module that starts applications is taken to start all that it names, as in application:ensure_all_started(ssl).
-spec started_by(binary()) -> [atom()].
started_by(Beam) ->
    {ok, {_, [{imports, Imports}, {atoms, Atoms}]}} = beam_lib:chunks(Beam, [imports, atoms]),
    Starts = [Function || {application, Function, _} <- Imports, lists:member(Function, ?STARTERS)] =/= [],
    [Name || Starts, Name <- [Atom || {_, Atom} <- Atoms] ++ constants(Beam), is_atom(Name), is_list(code:lib_dir(Name)),
             code:where_is_file(atom_to_list(Name) ++ ".app") =/= non_existing].

%% The atoms and funs in a module's literals.
-spec constants(binary()) -> [atom() | function()].
constants(Beam) ->
    {ok, {_, [{literals, Literals}]}} = beam_lib:chunks(Beam, [literals], [allow_missing_chunks]),
    leaves(Literals, []).

-spec leaves(term(), [atom() | function()]) -> [atom() | function()].
leaves([Head | Tail], Found) -> leaves(Tail, leaves(Head, Found));
leaves(Tuple, Found) when is_tuple(Tuple) -> leaves(tuple_to_list(Tuple), Found);
leaves(Map, Found) when is_map(Map) -> leaves(maps:to_list(Map), Found);
leaves(Leaf, Found) when is_atom(Leaf); is_function(Leaf) -> [Leaf | Found];
leaves(_, Found) -> Found.

-spec application_of(module()) -> [atom()].
application_of(Module) ->
    [list_to_atom(filename:basename(Description, ".app"))
     || [_ | _] = Beam <- [code:where_is_file(atom_to_list(Module) ++ ".beam")],
        Description <- lists:sublist(filelib:wildcard("*.app", filename:dirname(Beam)), 1)].

%% The applications that are packed into this runtime, but those whose names are taken.
-spec of_library([bundled()]) -> [bundled()].
of_library(Bundled) ->
    Names = [list_to_atom(hd(string:split(Folder, "-"))) || Folder <- filelib:wildcard("*", code:lib_dir())],
    [read(Name, library) || Name <- Names -- [Name || #{name := Name} <- Bundled]].

-spec read(atom(), own | dependency | library) -> bundled().
read(Name, Kind) ->
    Home = home(Name),
    Files = [{File, clause_source:read(Path)}
             || Pattern <- ["ebin/*.{app,beam}", "consolidated/*.beam", "include/*.hrl", "priv/**"],
                File <- filelib:wildcard(Pattern, Home), Path <- [filename:join(Home, File)], not filelib:is_dir(Path),
                not lists:suffix(?GLEAM_RUNNER, File)],
    case filename:dirname(Home) =:= code:lib_dir() of
        true ->
            Notices = [{"priv/NOTICES.txt", clause_command:notices()} || Name =:= clause],
            #{name => Name, folder => filename:basename(Home), files => lists:uniq(Files ++ Notices), kind => library};
        false ->
            #{name => Name, folder => atom_to_list(Name), files => lists:map(fun stripped/1, Files), kind => Kind}
    end.

-spec home(atom()) -> file:filename().
home(clause) ->
    %% It has no .app file, and the code server would take any directory clause-NAME on the path for it.
    filename:join(code:lib_dir(), "clause");
home(Name) ->
    case {code:where_is_file(atom_to_list(Name) ++ ".app"), code:lib_dir(Name)} of
        {[_ | _] = Description, _} -> filename:dirname(filename:dirname(Description));
        {_, [_ | _] = Home} -> Home;
        _ -> clause_failure:fail("the application ~tw is needed, and is neither in the project nor on ERL_LIBS", [Name])
    end.

-spec stripped({string(), binary()}) -> {string(), binary()}.
stripped({File, Contents}) ->
    case is_code(File) of
        true ->
            _ = clause_failure:check(clause_program_file:module_in(File, Contents)),
            {ok, Stripped} = clause_archive:strip(Contents, []),
            {File, Stripped};
        false ->
            {File, Contents}
    end.

-spec is_code(string()) -> boolean().
is_code(File) -> filename:extension(File) =:= ".beam" andalso not lists:prefix("priv/", File).

%% With their paths below lib/. The protocols that Mix has consolidated take the place of their originals.
-spec files([bundled()]) -> [{string(), binary()}].
files(Bundled) ->
    Consolidated = #{"ebin/" ++ Name => Beam || #{files := Files} <- Bundled, {"consolidated/" ++ Name, Beam} <- Files},
    [{Folder ++ "/" ++ File, maps:get(File, Consolidated, Contents)}
     || #{folder := Folder, files := Files} <- Bundled, {File, Contents} <- Files, not lists:prefix("consolidated/", File)].

-spec own_modules([bundled()]) -> [module()].
own_modules(Bundled) -> modules([Application || #{kind := Kind} = Application <- Bundled, Kind =/= library]).

-spec modules([bundled()]) -> [module()].
modules(Bundled) ->
    [list_to_atom(filename:basename(File, ".beam")) || #{files := Files} <- Bundled, {File, _} <- Files, is_code(File)].

%% A consolidated protocol calls all implementations that Mix has seen, used or not.
-spec beams([bundled()]) -> [binary()].
beams(Bundled) ->
    [Beam || #{files := Files} <- Bundled, {File, Beam} <- Files, is_code(File), not lists:prefix("consolidated/", File)].

-spec calls(bundled()) -> [{Caller :: module(), Callee :: module()}].
calls(Application) ->
    lists:usort([{Caller, Callee} || Beam <- beams([Application]),
                                     {ok, {Caller, [{imports, Imports}]}} <- [beam_lib:chunks(Beam, [imports])],
                                     Callee <- [Module || {Module, _, _} <- Imports] ++ modules_of_funs(Beam)]).

-spec modules_of_funs(binary()) -> [module()].
modules_of_funs(Beam) -> [element(2, erlang:fun_info(Fun, module)) || Fun <- constants(Beam), is_function(Fun)].

%% The calls, by applications of that kind, of modules that none has.
-spec missing_calls([bundled()], own | dependency) -> [{Caller :: module(), Callee :: module()}].
missing_calls(Bundled, Kind) ->
    %% The module `clause` has only builtins.
    Provided = maps:from_keys([clause | modules(Bundled)], true),
    [Call || Application <- Bundled, map_get(kind, Application) =:= Kind, {_, Callee} = Call <- calls(Application),
             not is_map_key(Callee, Provided)].
