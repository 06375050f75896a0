#!/usr/bin/env escript
%%! +S 1 +sbwt none
%% Packs the libraries of the OTP that runs this script, and Clause's own modules, into the archive that
%% core/library/archive.hpp describes. The same inputs always give the same bytes.
-module(pack_library).
-export([main/1]).

-include("applications.hrl").

-define(BOOT_FILES, ["start.boot", "start_clean.boot", "no_dot_erlang.boot"]).
%% Large, and among the first that OTP loads, although booting does not call them.
-define(DEFERRED_MODULES, [erl_eval, erl_lint, erl_parse]).

-spec main([string()]) -> ok.
main(["--uncompressed", ModuleList, Output | OwnFiles]) ->
    pack(Output, OwnFiles, beam_names(ModuleList));
main([[First | _] = Output | OwnFiles]) when First =/= $- ->
    pack(Output, OwnFiles, []);
main(_) ->
    io:put_chars(standard_error, "Usage: pack_library.escript [--uncompressed MODULE_LIST] OUTPUT [FILE...]\n"
                                 "Each FILE but NOTICES.txt goes into lib/clause/ebin; one is clause_archive.beam.\n"),
    halt(2).

-spec pack(file:filename(), [file:filename()], [string()]) -> ok.
pack(Output, OwnFiles, Uncompressed) ->
    Sources = otp_sources() ++ [{own_path(filename:basename(File)), File} || File <- OwnFiles],
    code:add_pathsa([filename:dirname(File) || File <- OwnFiles, filename:basename(File) =:= "clause_archive.beam"]),
    Files = [{Path, contents(Path, File)} || {Path, File} <- Sources],
    ok = file:write_file(Output, clause_archive:pack(Files, Uncompressed)).

-spec own_path(string()) -> string().
own_path("NOTICES.txt" = Name) -> "lib/clause/priv/" ++ Name;
own_path(Name) -> "lib/clause/ebin/" ++ Name.

-spec beam_names(file:filename()) -> [string()].
beam_names(ModuleList) ->
    Lines = string:lexemes(binary_to_list(read(ModuleList)), "\n"),
    [Module ++ ".beam" || Line <- Lines, hd(Line) =/= $#, Module <- string:lexemes(Line, " ")].

-spec otp_sources() -> [{PathInArchive :: string(), file:filename()}].
otp_sources() ->
    Root = code:root_dir(),
    Paths = ["bin/" ++ Name || Name <- ?BOOT_FILES] ++
            [Path || Application <- ?APPLICATIONS, Path <- application_paths(Root, Application)],
    [{Path, filename:join(Root, Path)} || Path <- Paths].

-spec application_paths(file:filename(), atom()) -> [string(), ...].
application_paths(Root, Application) ->
    Folder = "lib/" ++ atom_to_list(Application) ++ "-*",
    [_ | _] = filelib:wildcard(Folder ++ "/ebin/*.{beam,app}", Root) ++
              filelib:wildcard(Folder ++ "/include/*.hrl", Root).

-spec contents(string(), file:filename()) -> binary().
contents(Path, File) ->
    case filename:extension(File) of
        ".beam" ->
            %% OTP preloads its modules without lines, so that stack traces show none for them.
            {ok, Stripped} = clause_archive:strip(read(File), ["Line" || lists:prefix("lib/erts-", Path)]),
            clause_archive:seal(Stripped);
        ".boot" -> trim_boot_script(read(File));
        _ -> read(File)
    end.

%% What follows kernel_load_completed is loaded on first use, except in embedded mode.
-spec trim_boot_script(binary()) -> binary().
trim_boot_script(Boot) ->
    {script, Name, Commands} = binary_to_term(Boot),
    Trim = fun({primLoad, Modules}) -> [{primLoad, Modules -- ?DEFERRED_MODULES}];
              ({kernel_load_completed} = Mark) -> [Mark, {primLoad, ?DEFERRED_MODULES}];
              (Command) -> [Command]
           end,
    term_to_binary({script, Name, lists:flatmap(Trim, Commands)}, [deterministic]).

-spec read(file:filename()) -> binary().
read(File) ->
    case file:read_file(File) of
        {ok, Contents} -> Contents;
        {error, Reason} -> error({cannot_read, File, Reason})
    end.
