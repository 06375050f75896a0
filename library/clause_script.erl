%% Runs the script that the command line names, as escript does and with its messages and exit statuses.
%% core/boot has made the file and its arguments init's plain arguments.
-module(clause_script).
-export([start/0, begin_program/0, format_exception/3, run_module/3, run/4, arguments_for/2]).

-include_lib("kernel/include/file.hrl").

-define(UNREADABLE_STATUS, 1).
-define(FAILURE_STATUS, 127).
-define(PRINTED_DEPTH, 50).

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

-spec load(file:filename()) -> {module, module()} | archive.
load(File) ->
    case clause_program_file:read(File) of
        {ok, {archive, Zip}} -> _ = check(clause_program_file:files_in(File, Zip)), archive;
        {ok, {beam, Beam}} -> load_beam(File, Beam);
        {unreadable, Message} -> stop(?UNREADABLE_STATUS, "~ts", [Message]);
        {error, Message} -> fail("~ts", [Message])
    end.

-spec load_beam(file:filename(), binary()) -> {module, module()}.
load_beam(File, Beam) ->
    Module = check(clause_program_file:module_in(File, Beam)),
    code:is_sticky(Module) andalso
        fail("~ts: ~tw is a module of Erlang/OTP; give yours another name", [File, Module]),
    case code:load_binary(Module, File, Beam) of
        {module, Module} -> {module, Module};
        {error, Reason} -> fail("~ts: cannot load the module ~tw: ~tw", [File, Module, Reason])
    end.

-spec check_file_of(module()) -> ok.
check_file_of(Module) ->
    case erlang:module_loaded(Module) orelse code:get_object_code(Module) of
        {_, Beam, File} ->
            Inside = check(clause_program_file:module_in(File, Beam)),
            Inside =:= Module orelse fail("cannot load ~ts: the module in it is ~tw", [File, Inside]),
            ok;
        _ ->
            ok
    end.

-spec run_module(file:filename(), module(), [string()]) -> no_return().
run_module(File, Module, Arguments) ->
    _ = code:ensure_loaded(Module),
    check_file_of(Module),
    IsExported = fun({Name, Arity}) -> erlang:function_exported(Module, Name, Arity) end,
    run(Module, check(clause_program_file:entry_point(File, IsExported)), Arguments, fun() -> ok end).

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

-spec check({ok, Value} | {error, unicode:chardata()}) -> Value.
check({ok, Value}) -> Value;
check({error, Message}) -> fail("~ts", [Message]).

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
