%% `clause build`: one file that holds an application and all that it needs.
-module(clause_build).
-export([main/1]).

-include_lib("kernel/include/file.hrl").

-type bundled() :: clause_bundle:bundled().
-type options() :: #{programs := [string(), ...], target := wasi | native | web, output => file:filename(),
                     runtime => true, with_crypto => true, with => [string()], allow_missing => true}.

-define(ALWAYS, [erts, kernel, stdlib, clause]).
%% The modules of Clause that a built program can reach.
-define(AT_RUN_TIME, ["clause_application", "clause_break", "clause_command", "clause_configuration", "clause_failure",
                      "clause_io", "clause_names", "clause_program_file", "clause_script", "clause_socket", "clause_source"]).
-define(NATIVE_MARK, "clause:library:1").
-define(BUILT_MARK, "clause:built:").
-define(EXECUTABLE, "/proc/self/exe").

-spec command() -> argparse:command().
command() ->
    Switch = fun(Name, Long, Help) ->
        #{name => Name, long => Long, type => boolean, action => {store, true}, help => Help}
    end,
    #{help => "Makes one file of a project, an application or a script.",
      arguments =>
          [#{name => programs, nargs => nonempty_list, required => false, default => ["."],
             help => "the program; with --runtime, any number of them"},
           #{name => output, short => $o, help => "the file to write"},
           #{name => target, long => "-target", type => {atom, [wasi, native, web]}, default => wasi,
             help => "wasi, native or web"},
           Switch(runtime, "-runtime", "make a whole clause.wasm that knows the programs by name"),
           Switch(with_crypto, "-with-crypto", "include crypto, although nothing is seen to use it"),
           #{name => with, long => "-with", action => append, help => "include this application too"},
           Switch(allow_missing, "-allow-missing", "go on although the program calls a module that is missing")]}.

-spec main([string()]) -> ok.
main(Arguments) ->
    Parsing = #{progname => "clause build"},
    lists:member("--help", Arguments) andalso io:put_chars(user, argparse:help(command(), Parsing)) =:= ok andalso halt(0),
    case argparse:parse(Arguments, command(), Parsing) of
        {ok, Options, _, _} ->
            build(Options);
        {error, Reason} ->
            io:format("~ts~n~ts", [argparse:format_error(Reason), argparse:help(command(), Parsing)]),
            halt(2)
    end.

-spec build(options()) -> ok.
build(#{programs := [_, _ | _]} = Options) when not is_map_key(runtime, Options) ->
    clause_failure:fail("give one program, or several with --runtime", []);
build(#{programs := Programs, target := Target} = Options) ->
    [#{name := Main} | _] = Own = lists:flatmap(fun clause_bundle:of_program/1, Programs),
    IsRuntime = is_map_key(runtime, Options),
    Name = case IsRuntime of true -> "clause"; false -> atom_to_list(Main) end,
    Output = maps:get(output, Options, Name ++ map_get(Target, #{wasi => ".wasm", native => "", web => ".zip"})),
    check_output(Output, Programs),
    More = [crypto || is_map_key(with_crypto, Options)] ++ lists:map(fun list_to_atom/1, maps:get(with, Options, [])),
    Needed = clause_bundle:with_needs(Own, ?ALWAYS ++ More),
    Bundled = Needed ++ [Application || IsRuntime, Application <- clause_bundle:of_library(Needed)],
    check_calls(Bundled, Options),
    check_native_code(Bundled),
    Contents = case Target of
                   web -> web_bundle(Bundled);
                   wasi -> wasi_program(Bundled, archive(Bundled, IsRuntime, Target));
                   native -> native_program(archive(Bundled, IsRuntime, Target))
               end,
    Finish = fun(File) when Target =:= native -> file:change_mode(File, 8#755); (_) -> ok end,
    clause_home:write(Output, Contents, Finish).

-spec check_output(file:filename(), Programs :: [string()]) -> false.
check_output(Output, Programs) ->
    Obstacle = case identity(Output) of
                   none -> false;
                   {directory, _, _} -> "a directory";
                   {regular, _, _} = File -> lists:member(File, lists:map(fun identity/1, Programs)) andalso "the input";
                   _ -> "not a regular file"
               end,
    is_list(Obstacle) andalso clause_failure:fail("~ts is ~s; name the file to write with -o", [Output, Obstacle]).

-spec identity(file:filename()) -> {Type :: atom(), Device :: integer(), Inode :: integer()} | none.
identity(Path) ->
    case file:read_file_info(Path) of
        {ok, #file_info{type = Type, major_device = Device, inode = Inode}} -> {Type, Device, Inode};
        {error, _} -> none
    end.

%% Libraries often call modules that are optional, so for those it is only a warning.
-spec check_calls([bundled()], options()) -> ok.
check_calls(Bundled, Options) ->
    [Own, Others] = [clause_bundle:missing_calls(Bundled, Kind) || Kind <- [own, dependency]],
    Callers = maps:groups_from_list(fun({_, Callee}) -> Callee end, fun({Caller, _}) -> Caller end, Own ++ Others),
    [io:format("clause: the module ~tw will be missing, and ~tw calls it~n", [Callee, Caller])
     || {Callee, [Caller | _]} <- lists:sort(maps:to_list(Callers))],
    Own =:= [] orelse is_map_key(allow_missing, Options) orelse
        clause_failure:fail("nothing was written; add the missing modules, or give --allow-missing", []),
    ok.

-spec check_native_code([bundled()]) -> ok.
check_native_code(Bundled) ->
    [io:format("clause: a built program cannot load the shared object ~ts~n", [File])
     || {File, _} <- clause_bundle:files(Bundled), filename:extension(File) =:= ".so"],
    ok.

-spec archive([bundled()], IsRuntime :: boolean(), wasi | native) -> binary().
archive([#{name := Main} | _] = Bundled, IsRuntime, Target) ->
    HasCompiler = has(compiler, Bundled),
    IsUseful = fun(Path) ->
        case filename:split(Path) of
            ["clause", "ebin", Name] -> lists:member(filename:rootname(Name), ?AT_RUN_TIME);
            [_, "include" | _] -> HasCompiler;
            _ -> true
        end
    end,
    Library = [{"lib/" ++ Path, Contents} || {Path, Contents} <- clause_bundle:files(Bundled),
                                             IsRuntime orelse IsUseful(Path)],
    Boot = [{File, clause_source:read(filename:join(code:root_dir(), File))}
            || File <- filelib:wildcard("bin/*.boot", code:root_dir())],
    %% Natively start-up time matters more than size, and what booting loads is loaded now.
    Uncompressed = [atom_to_list(Module) ++ ".beam" || Target =:= native, Module <- boot_modules()],
    iolist_to_binary(clause_archive:pack([{"bin/program", atom_to_binary(Main)} || not IsRuntime] ++ Boot ++ Library,
                                         Uncompressed)).

-spec boot_modules() -> [module()].
boot_modules() ->
    {script, _, Commands} = binary_to_term(clause_source:read(filename:join(code:root_dir(), "bin/start.boot"))),
    Early = lists:takewhile(fun(Command) -> Command =/= {kernel_load_completed} end, Commands),
    erlang:pre_loaded() ++ [Module || {primLoad, Modules} <- Early, Module <- Modules].

-spec has(atom(), [bundled()]) -> boolean().
has(Name, Bundled) -> lists:any(fun(#{name := Other}) -> Other =:= Name end, Bundled).

-spec wasi_program([bundled()], binary()) -> binary().
wasi_program(Bundled, Archive) ->
    os:type() =:= {unix, wasi} andalso clause_failure:fail("build with the native command or under Node", []),
    Name = case has(crypto, Bundled) of true -> "crypto.wasm"; false -> "plain.wasm" end,
    File = filename:join(runtimes(), Name),
    case clause_linker:link_wasm(clause_source:read(File), Archive, clause_bundle:own_modules(Bundled)) of
        {ok, Program} -> Program;
        {error, Message} -> clause_failure:fail("~ts: ~ts", [File, Message])
    end.

-spec runtimes() -> file:filename().
runtimes() ->
    case os:getenv("CLAUSE_RUNTIMES") of
        false ->
            Command = clause_failure:check("read", ?EXECUTABLE, file:read_link(?EXECUTABLE)),
            filename:join(filename:dirname(Command), "runtime");
        Directory ->
            Directory
    end.

%% See native/attached_library.cpp.
-spec native_program(binary()) -> iodata().
native_program(Archive) ->
    lists:prefix("wasm", erlang:system_info(system_architecture)) andalso
        clause_failure:fail("only the native command can build for the target native", []),
    Runtime = binary:replace(clause_source:read(?EXECUTABLE), <<?BUILT_MARK, "n">>, <<?BUILT_MARK, "y">>),
    [Runtime, Archive, <<(byte_size(Archive)):64/little, ?NATIVE_MARK>>].

%% The npm package has OTP's applications already. Fixed times keep the bytes the same.
-spec web_bundle([bundled()]) -> binary().
web_bundle(Bundled) ->
    Time = {{2000, 1, 1}, {0, 0, 0}},
    Own = [Application || #{kind := Kind} = Application <- Bundled, Kind =/= library],
    Files = [{Path, Contents, #file_info{size = byte_size(Contents), type = regular, mode = 8#644, mtime = Time}}
             || {Path, Contents} <- clause_bundle:files(Own)],
    {ok, {_, Zip}} = zip:create("bundle.zip", Files, [memory, {extra, []}]),
    Zip.
