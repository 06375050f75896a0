%% The environments that sys.config and its relatives give to applications.
-module(clause_configuration).
-export([read/1, filled_in/1, put_in_force/1]).
-export_type([configuration/0]).

%% A template is filled in where the program runs, so the environment of a build stays out of its output.
-type template() :: #{file := file:filename(), text := binary()}.
-type configuration() :: [{atom(), [{atom(), term()}]} | template()].

-define(CONFIGURATIONS, ["config/sys.config", "sys.config", "config/sys.config.src", "sys.config.src"]).
-define(FLAG_FILES, ["config/vm.args", "config/vm.args.src", "rel/vm.args"]).
%% They mean nothing without distribution.
-define(IDLE_FLAGS, [~"-name", ~"-sname", ~"-setcookie", ~"-smp"]).

-spec read(clause_project:project()) -> configuration().
read(#{root := Root} = Project) ->
    First = fun(Names) ->
        lists:sublist([File || Name <- Names, File <- [filename:join(Root, Name)], filelib:is_regular(File)], 1)
    end,
    lists:foreach(fun name_unread_flags/1, First(?FLAG_FILES)),
    clause_mix:configuration(Project) ++ [Entry || File <- First(?CONFIGURATIONS), Entry <- read_file(File, Root, [])].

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
-spec read_file(file:filename(), Start :: file:filename(), NamedBy :: [file:filename()]) -> configuration().
read_file(File, Start, NamedBy) ->
    lists:member(File, NamedBy) andalso clause_failure:fail("~ts includes itself", [File]),
    case filename:extension(File) of
        ".src" -> [#{file => filename:basename(File), text => clause_source:plain(clause_source:read(File))}];
        _ -> clause_failure:check(entries(File, clause_source:consult(File), Start, NamedBy))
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
                    read_file(Found, Start, [File | NamedBy])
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
-spec put_in_force(configuration()) -> ok.
put_in_force([]) ->
    ok;
put_in_force(WithTemplates) ->
    Configuration = clause_failure:check(filled_in(WithTemplates)),
    Given = [Entry || {config, Files} <- init:get_arguments(), File <- Files,
                      Entry <- read_file(config_file(File), ".", [])],
    Flags = [{Name, Key} || {Name, Words} <- init:get_arguments(), Key <- every_other(Words)],
    [application:set_env(Name, Key, Value, [{persistent, true}])
     || {Name, Settings} <- Configuration ++ Given, {Key, Value} <- Settings,
        not lists:member({Name, atom_to_list(Key)}, Flags)],
    _ = lists:keymember(kernel, 1, Configuration) andalso logger:reconfigure(),
    ok.

-spec every_other([string()]) -> [string()].
every_other([Key, _Value | Rest]) -> [Key | every_other(Rest)];
every_other(_) -> [].
