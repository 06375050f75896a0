%% What the files of rebar3 and erlang.mk say about an application.
-module(clause_settings).
-export([read/1, compiler_options/2, source_folders/2, dependencies/1, description/2, erlang_mk_name/1]).
-export_type([settings/0]).

%% The terms of a rebar.config.
-type settings() :: [term()].

-define(LISTS, #{erl_opts => settings, deps => settings, profiles => settings, src_dirs => directories,
                 extra_src_dirs => directories, applications => names, included_applications => names}).

%% A script that needs rebar3's own modules cannot run here, and most only adjust what is no matter to the compiler.
-spec read(file:filename()) -> settings().
read(Directory) ->
    File = filename:join(Directory, "rebar.config"),
    Script = File ++ ".script",
    Plain = lists:append([clause_source:consult(File) || filelib:is_regular(File)]),
    check(File, Plain),
    case filelib:is_regular(Script) andalso file:script(Script, #{'CONFIG' => Plain, 'SCRIPT' => Script}) of
        false -> Plain;
        {ok, Settings} when is_list(Settings) -> check(Script, Settings);
        {_, Other} -> io:format("clause: going on without ~ts, which gave ~tP~n", [Script, Other, 12]), Plain
    end.

%% Of the settings of a rebar.config or the keys of a .app file, those that Clause reads as lists.
-spec check(file:filename(), [Setting]) -> [Setting].
check(File, Settings) ->
    [clause_failure:fail("~ts: ~tw must be a list of ~s, not ~0tp", [File, Key, Kind, Value])
     || {Key, Value} <- Settings, #{Key := Kind} <- [?LISTS], not is_list_of(Kind, Value)],
    [check(File, Profile) || {profiles, Profiles} <- Settings, {test, Profile} <- Profiles, is_list(Profile)],
    Settings.

-spec is_list_of(directories | names | settings, term()) -> boolean().
is_list_of(Kind, List) when length(List) >= 0 ->
    lists:all(fun(Entry) when Kind =:= directories -> io_lib:char_list(named(Entry));
                 (Entry) when Kind =:= names -> is_atom(Entry);
                 (_) -> true
              end, List);
is_list_of(_, _) ->
    false.

-spec values(atom(), settings(), IsTested :: boolean()) -> [term()].
values(Key, Settings, IsTested) ->
    OfTests = [Setting || IsTested, {profiles, Profiles} <- Settings, {test, Profile} <- Profiles, Setting <- Profile],
    [Value || {Name, Values} <- Settings ++ OfTests, Name =:= Key, Value <- Values].

-spec compiler_options(settings(), IsTested :: boolean()) -> [compile:option()].
compiler_options(Settings, IsTested) ->
    Given = lists:flatmap(fun expand_option/1, values(erl_opts, Settings, IsTested)),
    Options = [{d, Macro} || IsTested, Macro <- ['TEST', 'EUNIT']] ++ Given,
    %% The preprocessor refuses a second definition. The last one counts.
    Identity = fun({d, Macro, _}) -> {d, Macro}; (Option) -> Option end,
    lists:reverse(lists:uniq(Identity, lists:reverse(Options))).

-spec expand_option(term()) -> [compile:option()].
expand_option(Option) when element(1, Option) =:= platform_define ->
    [_, Pattern | Definition] = tuple_to_list(Option),
    Platform = lists:concat([erlang:system_info(otp_release), "-", erlang:system_info(system_architecture), "-64"]),
    [list_to_tuple([d | Definition]) || re:run(Platform, Pattern) =/= nomatch];
expand_option(Option) ->
    [Option].

-spec source_folders(settings(), IsTested :: boolean()) -> [file:filename()].
source_folders(Settings, IsTested) ->
    Stated = values(src_dirs, Settings ++ values(erl_opts, Settings, IsTested), IsTested),
    Extra = [Folder || IsTested, Folder <- ["test" | values(extra_src_dirs, Settings, IsTested)]],
    lists:uniq([named(Folder) || Folder <- ["src" || Stated =:= []] ++ Stated ++ Extra]).

-spec dependencies(settings()) -> [atom()].
dependencies(Settings) -> lists:map(fun named/1, values(deps, Settings, false)).

-spec named(term()) -> term().
named(Entry) when is_tuple(Entry) -> element(1, Entry);
named(Name) -> Name.

%% The keys of its .app file.
-spec description(atom(), file:filename()) -> [tuple()].
description(Name, Directory) ->
    Candidates = [filename:join(Directory, lists:concat([Folder, Name, Suffix]))
                  || {Folder, Suffix} <- [{"src/", ".app.src"}, {"ebin/", ".app"}]],
    Present = lists:filter(fun filelib:is_regular/1, Candidates),
    case [{File, clause_source:consult(File)} || File <- lists:sublist(Present, 1)] of
        [] -> erlang_mk_description(Name, Directory, erlang_mk_variables(Directory));
        [{File, [{application, Name, Keys}]}] when length(Keys) >= 0 -> check(File, Keys);
        [{File, _}] -> clause_failure:fail("~ts must hold one term, {application, ~tw, [...]}", [File, Name])
    end.

%% It comes to name a directory in which Clause deletes files, so it must not be a path.
-spec erlang_mk_name(file:filename()) -> [string()].
erlang_mk_name(Directory) ->
    Names = lists:sublist(words("PROJECT", erlang_mk_variables(Directory)), 1),
    [clause_failure:fail("~ts: PROJECT must be a name, not ~ts", [filename:join(Directory, "Makefile"), Name])
     || Name <- Names, hd(Name) =:= $. orelse lists:member($/, Name)],
    Names.

-spec erlang_mk_description(atom(), file:filename(), [{string(), string()}]) -> [tuple()].
erlang_mk_description(_, _, []) ->
    [];
erlang_mk_description(Name, Directory, Variables) ->
    Callback = hd(words("PROJECT_MOD", Variables) ++ [atom_to_list(Name) ++ "_app"]),
    Needed = lists:map(fun list_to_atom/1, words("LOCAL_DEPS", Variables) ++ words("DEPS", Variables)),
    Environment = [clause_source:terms(filename:join(Directory, "Makefile"), unicode:characters_to_binary([Text, "\n."]))
                   || {"PROJECT_ENV", Text} <- Variables],
    [{applications, [kernel, stdlib | Needed]}, {env, lists:append(lists:append(Environment))}] ++
    [{vsn, Version} || Version <- words("PROJECT_VERSION", Variables)] ++
    [{mod, {list_to_atom(Callback), []}} || filelib:is_regular(filename:join([Directory, "src", Callback ++ ".erl"]))].

%% Only plain assignments and definitions: nothing is expanded.
-spec erlang_mk_variables(file:filename()) -> [{string(), string()}].
erlang_mk_variables(Directory) ->
    File = filename:join(Directory, "Makefile"),
    Pattern = "^(?|(\\w+) *[:?+]?=((?:\\\\\\R|[^#\\r\\n])*)|define (\\w+)\\s((?s).*?)^endef)",
    [{binary_to_list(Name), unicode:characters_to_list(Value)}
     || {ok, Text} <- [file:read_file(File)], binary:match(Text, <<"erlang.mk">>) =/= nomatch,
        {match, Matches} <- [re:run(clause_source:plain(Text), Pattern, [global, multiline, {capture, all_but_first, binary}])],
        [Name, Value] <- Matches].

%% Without those that need expanding, which may hold spaces, as in $(shell git describe).
-spec words(string(), [{string(), string()}]) -> [string()].
words(Name, Variables) ->
    Reference = ~S"\$(\((?:[^()]|(?1))*+\)|\{[^}]*\})",
    [Word || Value <- proplists:get_all_values(Name, Variables),
             Word <- string:tokens(re:replace(Value, Reference, "$", [global, unicode, {return, list}]), " \t\r\n\\"),
             not lists:member($$, Word)].
