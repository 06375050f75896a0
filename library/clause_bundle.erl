%% Gathers what a built program is made of: its applications, those that they need, and a plan for launching it.
-module(clause_bundle).
-export([of_program/1, with_needs/2, of_library/1, files/1, own_modules/1, missing_calls/2]).
-export_type([bundled/0]).

%% `files` are relative to `folder`, which is as in "stdlib-8.0".
-type bundled() :: #{name := atom(), folder := string(), files := [{string(), binary()}],
                     kind := own | dependency | library}.

%% The program's own applications, the main one first.
-spec of_program(string()) -> [bundled(), ...].
of_program(Path) ->
    case {filelib:is_dir(Path), filelib:is_regular(Path)} of
        {true, _} -> of_project(clause_project:prepare(Path, build));
        {_, true} -> of_script(Path, clause_script:compiled_form(Path));
        _ -> of_name(Path)
    end.

-spec of_project(clause_project:project()) -> [bundled(), ...].
of_project(#{applications := Applications} = Project) ->
    Names = [Name || #{name := Name, is_own := true} <- Applications],
    planned([read(Name, own) || Name <- Names], clause_application:entry_point(hd(Names)),
            clause_application:configuration(Project)).

-spec of_name(string()) -> [bundled(), ...].
of_name(Text) ->
    case {code:where_is_file(Text ++ ".app"), code:where_is_file(Text ++ ".beam")} of
        {[_ | _], _} -> planned([read(list_to_atom(Text), own)], clause_application:entry_point(list_to_atom(Text)), []);
        {_, [_ | _] = Beam} -> of_program(Beam);
        _ -> clause_command:fail("~ts is no file, project, application or module", [Text])
    end.

-spec of_script(file:filename(), {beam, binary()} | {archive, binary()}) -> [bundled(), ...].
of_script(Path, {beam, Beam}) ->
    {ok, {Module, _}} = beam_lib:chunks(Beam, []),
    of_files(Path, Module, [{atom_to_list(Module) ++ ".beam", Beam}]);
of_script(Path, {archive, Zip}) ->
    {ok, Sections} = escript:extract(Path, []),
    Words = string:lexemes(lists:append([Text || {emu_args, [_ | _] = Text} <- Sections]), " "),
    Main = case lists:dropwhile(fun(Word) -> Word =/= "-escript" end, Words) of
               [_, "main", Name | _] -> Name;
               _ -> filename:basename(Path, ".escript")
           end,
    case zip:extract(Zip, [memory]) of
        {ok, Files} -> of_files(Path, list_to_atom(Main), Files);
        {error, Reason} -> clause_command:fail("~ts is a damaged archive: ~tw", [Path, Reason])
    end.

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
    {Function, Arity} = clause_script:entry_point(Path, fun(Entry) -> lists:member(Entry, Exports) end),
    [(hd(Bundled))#{name := list_to_atom(Name), files := [plan([], {Main, Function, Arity}, []) | map_get(files, hd(Bundled))]}
     | tl(Bundled)].

-spec planned([bundled(), ...], clause_application:entry_point(), clause_application:configuration()) ->
          [bundled(), ...].
planned([#{files := Files} = Main | Others] = Own, Entry, Configuration) ->
    [Main#{files := [plan([Name || #{name := Name} <- Own], Entry, Configuration) | Files]} | Others].

-spec plan([atom()], clause_application:entry_point(), clause_application:configuration()) -> {string(), binary()}.
plan(Names, Entry, Configuration) ->
    Plan = #{applications => Names, entry_point => Entry, configuration => Configuration},
    {"launch", term_to_binary(Plan, [deterministic])}.

%% Adds the applications that these name or whose modules they call, and so on.
-spec with_needs([bundled()], [atom()]) -> [bundled()].
with_needs(Bundled, More) ->
    Present = [Name || #{name := Name} <- Bundled],
    Provided = modules(Bundled),
    Called = lists:usort([Module || #{kind := Kind} = Application <- Bundled, Kind =/= library,
                                    {_, Module} <- calls(Application)]) -- Provided,
    Wanted = More ++ lists:flatmap(fun named_needs/1, Bundled) ++ lists:flatmap(fun application_of/1, Called),
    case lists:usort(Wanted) -- Present of
        [] -> Bundled;
        New -> with_needs(Bundled ++ [read(Name, dependency) || Name <- New], [])
    end.

-spec named_needs(bundled()) -> [atom()].
named_needs(#{name := Name, files := Files}) ->
    Keys = [Key || {File, Text} <- Files, File =:= "ebin/" ++ atom_to_list(Name) ++ ".app",
                   {application, _, Keys} <- clause_source:terms(File, Text), Key <- Keys],
    Absent = [Other || Other <- proplists:get_value(optional_applications, Keys, []), not is_list(code:lib_dir(Other))],
    (proplists:get_value(applications, Keys, []) ++ proplists:get_value(included_applications, Keys, [])) -- Absent.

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
    Home = case code:where_is_file(atom_to_list(Name) ++ ".app") of
               [_ | _] = Description -> filename:dirname(filename:dirname(Description));
               non_existing -> code:lib_dir(Name)
           end,
    is_list(Home) orelse
        clause_command:fail("the application ~tw is needed, and is neither in the project nor on ERL_LIBS", [Name]),
    Files = [{File, clause_source:read(Path)}
             || Pattern <- ["ebin/*.{app,beam}", "consolidated/*.beam", "include/*.hrl", "priv/**"],
                File <- filelib:wildcard(Pattern, Home), Path <- [filename:join(Home, File)], not filelib:is_dir(Path)],
    case filename:dirname(Home) =:= code:lib_dir() of
        true -> #{name => Name, folder => filename:basename(Home), files => Files, kind => library};
        false -> #{name => Name, folder => atom_to_list(Name), files => lists:map(fun stripped/1, Files), kind => Kind}
    end.

-spec stripped({string(), binary()}) -> {string(), binary()}.
stripped({File, Contents}) ->
    case is_code(File) andalso clause_archive:strip(Contents, []) of
        false -> {File, Contents};
        {ok, Stripped} -> {File, Stripped};
        {error, beam_lib, Reason} -> clause_command:fail("~ts is a damaged BEAM file: ~tw", [File, element(1, Reason)])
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

-spec beams([bundled()]) -> [binary()].
beams(Bundled) -> [Beam || #{files := Files} <- Bundled, {File, Beam} <- Files, is_code(File)].

-spec calls(bundled()) -> [{Caller :: module(), Callee :: module()}].
calls(Application) ->
    lists:usort([{Caller, Callee} || Beam <- beams([Application]),
                                     {ok, {Caller, [{imports, Imports}]}} <- [beam_lib:chunks(Beam, [imports])],
                                     {Callee, _, _} <- Imports]).

%% The calls, by applications of that kind, of modules that none has.
-spec missing_calls([bundled()], own | dependency) -> [{Caller :: module(), Callee :: module()}].
missing_calls(Bundled, Kind) ->
    %% The module `clause` has only builtins.
    Provided = maps:from_keys([clause | modules(Bundled)], true),
    [Call || Application <- Bundled, map_get(kind, Application) =:= Kind, {_, Callee} = Call <- calls(Application),
             not is_map_key(Callee, Provided)].
