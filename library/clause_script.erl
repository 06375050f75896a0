%% Runs the script that the command line names, as escript does and with its messages and exit statuses.
%% core/boot has made the file and its arguments init's plain arguments.
-module(clause_script).
-export([start/0, begin_program/0, entry_points/0, entry_point/2, format_exception/3, compiled_form/1,
         run_module/3, run/4, arguments_for/2, examine/1, module_in/2, check_file_of/1, unzip/1,
         files_in/2]).

-include_lib("kernel/include/file.hrl").

-define(UNREADABLE_STATUS, 1).
-define(FAILURE_STATUS, 127).
-define(PRINTED_DEPTH, 50).
-define(MOST_MEGABYTES, 256).

%% Returns only for an application that is to stay up.
-spec start() -> true.
start() ->
    process_flag(trap_exit, false),
    [File | Arguments] = init:get_plain_arguments(),
    %% init gives a tuple for an argument that it cannot decode.
    is_list(File) orelse
        stop(?UNREADABLE_STATUS, "The file's name is not UTF-8; rename it, or give the flag +fnl", []),
    case prim_file:read_file_info(File) of
        {ok, #file_info{type = Type}} when Type =/= directory -> run_file(File, Arguments);
        _ when File =:= "-" -> run_file(File, Arguments);
        _ -> clause_command:run(File, Arguments) =:= ok orelse run_file(File, Arguments)
    end.

-spec run_file(file:filename(), [string()]) -> no_return().
run_file(File, Arguments) ->
    %% In a process of its own, so that the program inherits neither its garbage nor its messages.
    Starter = self(),
    Loader = spawn_link(fun() -> Starter ! {self(), load(File)} end),
    Loaded = receive {Loader, Outcome} -> Outcome end,
    unlink(Loader),
    case Loaded of
        {module, Module} ->
            run_module(File, Module, Arguments);
        archive ->
            begin_program(),
            escript:start()
    end.

%% A builtin. It marks the end of start-up, from where on --gc-stress applies.
-spec begin_program() -> ok.
begin_program() ->
    erlang:nif_error(undef).

%% In order of preference.
-spec entry_points() -> [{atom(), 0 | 1}].
entry_points() ->
    [{main, 1}, {main, 0}, {start, 0}].

-spec load(file:filename()) -> {module, module()} | archive.
load(File) ->
    case compiled_form(File) of
        {archive, Zip} -> _ = files_in(File, Zip), archive;
        {beam, Beam} -> load_beam(File, Beam)
    end.

-spec compiled_form(file:filename()) -> {beam | archive, binary()}.
compiled_form(File) ->
    Contents = read(File),
    case after_header(Contents) of
        <<"PK", 3, 4, _/binary>> when File =:= "-" -> fail("An archive cannot be run from standard input");
        <<"PK", 3, 4, _/binary>> = Zip -> {archive, Zip};
        <<"FOR1", _/binary>> = Beam -> {beam, Beam};
        <<16#1F, 16#8B, _/binary>> = CompressedBeam -> {beam, CompressedBeam};
        _ -> {beam, compile(File, Contents)}
    end.

-spec read(file:filename()) -> binary().
read("-") ->
    Options = [Option || {Name, _} = Option <- io:getopts(), Name =:= binary orelse Name =:= encoding],
    ok = io:setopts([binary, {encoding, latin1}]),
    Contents = read_input(<<>>),
    ok = io:setopts(Options),
    Contents;
read(File) ->
    _ = [check_size(File, Size) || {ok, #file_info{size = Size}} <- [prim_file:read_file_info(File)]],
    case file:read_file(File) of
        {ok, Contents} ->
            Contents;
        {error, Reason} ->
            stop(?UNREADABLE_STATUS, "Failed to open file: ~ts: ~ts", [File, file:format_error(Reason)])
    end.

-spec read_input(binary()) -> binary().
read_input(Earlier) ->
    check_size("standard input", byte_size(Earlier)),
    case file:read(standard_io, 65536) of
        {ok, Chunk} -> read_input(<<Earlier/binary, Chunk/binary>>);
        _End -> Earlier
    end.

-spec check_size(file:filename(), non_neg_integer()) -> false.
check_size(File, Size) ->
    Size > ?MOST_MEGABYTES bsl 20 andalso fail("~ts is larger than the limit of ~w MB", [File, ?MOST_MEGABYTES]).

%% An escript's header is a #! line and comments.
-spec after_header(binary()) -> binary().
after_header(<<First, _/binary>> = Contents) when First =:= $#; First =:= $% ->
    case binary:split(Contents, <<"\n">>) of
        [_Line, Rest] -> after_header(Rest);
        [_Line] -> <<>>
    end;
after_header(Contents) ->
    Contents.

-spec compile(file:filename(), binary()) -> binary().
compile(File, Contents) ->
    filename:extension(File) =:= ".beam" andalso fail("~ts is not a BEAM file", [File]),
    %% The compiler reports to its group leader; standard output is for the program.
    group_leader(whereis(standard_error), self()),
    case clause_source:compile(File, Contents, entry_points(), [report]) of
        {ok, _Module, Beam} -> Beam;
        error -> fail("There were compilation errors.");
        killed -> fail("The compiler ran out of memory.")
    end.

-spec load_beam(file:filename(), binary()) -> {module, module()}.
load_beam(File, Beam) ->
    Module = module_in(File, Beam),
    code:is_sticky(Module) andalso
        fail("~ts: ~tw is a module of Erlang/OTP; give yours another name", [File, Module]),
    case code:load_binary(Module, File, Beam) of
        {module, Module} -> {module, Module};
        {error, Reason} -> fail("~ts: cannot load the module ~tw: ~tw", [File, Module, Reason])
    end.

%% The name of the module, or why the loader would refuse it.
-spec examine(binary()) -> {ok, module()} | {error, string()}.
examine(<<16#1F, 16#8B, _/binary>> = Compressed) ->
    try clause:check_beam(zlib:gunzip(Compressed)) catch error:_ -> {error, "its compressed data is damaged"} end;
examine(Beam) ->
    clause:check_beam(Beam).

-spec unzip(binary()) -> {ok, [{file:filename(), binary()}]} | {error, unicode:chardata()}.
unzip(Zip) ->
    case zip:extract(Zip, [memory]) of
        {ok, Files} -> {ok, Files};
        {error, bad_eocd} -> {error, "the archive is cut short"};
        {error, {File, bad_crc}} -> {error, io_lib:format("the archive is damaged at ~ts", [File])};
        {error, _} -> {error, "the archive is cut short or damaged"}
    end.

%% These three end the program if the file is damaged.

-spec files_in(file:filename(), binary()) -> [{file:filename(), binary()}].
files_in(File, Zip) ->
    case unzip(Zip) of
        {ok, Files} -> Files;
        {error, Cause} -> fail("cannot load ~ts: ~ts", [File, Cause])
    end.

-spec module_in(file:filename(), binary()) -> module().
module_in(File, Beam) ->
    case examine(Beam) of
        {ok, Module} -> Module;
        {error, Cause} -> fail("cannot load ~ts: ~ts", [File, Cause])
    end.

-spec check_file_of(module()) -> ok.
check_file_of(Module) ->
    case erlang:module_loaded(Module) orelse code:get_object_code(Module) of
        {_, Beam, File} ->
            Inside = module_in(File, Beam),
            Inside =:= Module orelse fail("cannot load ~ts: the module in it is ~tw", [File, Inside]),
            ok;
        _ ->
            ok
    end.

-spec entry_point(file:filename(), IsExported :: fun(({atom(), 0 | 1}) -> boolean())) -> {atom(), 0 | 1}.
entry_point(File, IsExported) ->
    case lists:filter(IsExported, entry_points()) of
        [Entry | _] -> Entry;
        [] -> fail("~ts exports none of main/1, main/0 and start/0", [File])
    end.

-spec run_module(file:filename(), module(), [string()]) -> no_return().
run_module(File, Module, Arguments) ->
    _ = code:ensure_loaded(Module),
    check_file_of(Module),
    Entry = entry_point(File, fun({Name, Arity}) -> erlang:function_exported(Module, Name, Arity) end),
    run(Module, Entry, Arguments, fun() -> ok end).

%% Elixir's programs expect binaries.
-spec arguments_for(module(), [string()]) -> [string() | binary()].
arguments_for(Module, Arguments) ->
    case atom_to_list(Module) of
        "Elixir." ++ _ -> lists:map(fun unicode:characters_to_binary/1, Arguments);
        _ -> Arguments
    end.

%% `Conclude` is called before the system halts.
-spec run(module(), {atom(), 0 | 1}, [string()], Conclude :: fun(() -> term())) -> no_return().
run(Module, {Name, Arity}, Arguments, Conclude) ->
    Given = arguments_for(Module, Arguments),
    begin_program(),
    try apply(Module, Name, [Given || Arity =:= 1]) of
        _ -> Conclude(), halt(0)
    catch
        Class:Reason:Stack ->
            Conclude(),
            [check_file_of(Called) || Reason =:= undef, [{Called, _, _, _} | _] <- [Stack]],
            fail("~ts", [format_exception(Class, Reason, Stack)])
    end.

-spec format_exception(error | exit | throw, term(), erlang:stacktrace()) -> unicode:chardata().
format_exception(Class, Reason, Stack) ->
    Print = fun(Term, Column) -> io_lib:format("~.*tP", [Column, Term, ?PRINTED_DEPTH]) end,
    IsOurs = fun(Module, _Name, _Arity) -> Module =:= ?MODULE orelse Module =:= init end,
    erl_error:format_exception(Class, Reason, Stack, #{format_fun => Print, stack_trim_fun => IsOurs}).

-spec fail(io:format()) -> no_return().
fail(Message) ->
    fail(Message, []).

-spec fail(io:format(), [term()]) -> no_return().
fail(Format, Arguments) ->
    stop(?FAILURE_STATUS, Format, Arguments).

-spec stop(pos_integer(), io:format(), [term()]) -> no_return().
stop(Status, Format, Arguments) ->
    try
        io:format(standard_error, "escript: " ++ Format ++ "~n", Arguments)
    after
        halt(Status)
    end.
