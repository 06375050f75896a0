%% Runs a program for the JavaScript API as though it had the system to itself. The process of the request is
%% the group leader of the program's processes: by that it finds them when the program ends, and gets their
%% calls of halt/1.
-module(clause_js_program).
-export([run/4, is_leader/1]).

-define(FAILURE_STATUS, 127).

-record(program, {channel :: clause_js:channel(),
                  %% Undefined if it uses the system's standard input and output.
                  console :: clause_js_console:console() | undefined,
                  keeps_alive :: boolean(),
                  main :: pid() | undefined}).

-type entry() :: {main, module(), [string()]} | {apply, module(), atom(), [term()]}.

%% Emits {ended, Status, Exception | undefined}, and returns when no process of the program is left.
-spec run(clause_js:channel(), entry(), boolean(), boolean()) -> ok.
run(Channel, Entry, HasConsole, KeepsAlive) ->
    proc_lib:set_label(?MODULE),
    Console = case HasConsole of
                  true -> clause_js_console:open(Channel);
                  false -> undefined
              end,
    Leader = self(),
    {Main, _} = spawn_monitor(fun() -> main(Leader, Entry, KeepsAlive) end),
    loop(#program{channel = Channel, console = Console, keeps_alive = KeepsAlive, main = Main}).

-spec is_leader(term()) -> boolean().
is_leader(Pid) ->
    is_pid(Pid) andalso node(Pid) =:= node() andalso proc_lib:get_label(Pid) =:= ?MODULE.

%% It stays, as a script's process does until the system halts, so that what is linked to it hears nothing.
-spec main(pid(), entry(), boolean()) -> no_return().
main(Leader, Entry, KeepsAlive) ->
    group_leader(Leader, self()),
    try enter(Entry) of
        _ when KeepsAlive -> Leader ! returned;
        _ -> Leader ! {halt, 0}
    catch
        Class:Reason:Stack -> Leader ! {raised, clause_js:describe_exception(Class, Reason, Stack)}
    end,
    receive after infinity -> ok end.

-spec enter(entry()) -> term().
enter({apply, Module, Function, Arguments}) ->
    apply(Module, Function, Arguments);
enter({main, Module, Arguments}) ->
    _ = code:ensure_loaded(Module),
    case [Entry || {Name, Arity} = Entry <- clause_program_file:entry_points(),
                   erlang:function_exported(Module, Name, Arity)] of
        [{Name, 0} | _] -> Module:Name();
        _ -> Module:main(clause_script:arguments_for(Module, Arguments))
    end.

-spec loop(#program{}) -> ok.
loop(#program{channel = Channel, console = Console, main = Main} = Program) ->
    receive
        {io_request, _From, _Tag, _Request} = Request ->
            device(Console) ! Request,
            loop(Program);
        {halt, Status} ->
            stop(Channel, Status, undefined);
        {raised, Exception} ->
            stop(Channel, ?FAILURE_STATUS, Exception);
        returned when Program#program.keeps_alive ->
            clause_js:emit(Channel, {ended, 0, undefined}),
            linger(Program);
        {'DOWN', _, process, Main, Reason} ->
            stop(Channel, ?FAILURE_STATUS, clause_js:describe_exception(exit, Reason, []));
        {{?MODULE, gone}, _, process, _, _} ->
            linger(Program);
        Message when Console =/= undefined ->
            loop(Program#program{console = clause_js_console:handle(Message, Console)});
        _Stray ->
            loop(Program)
    end.

-spec device(clause_js_console:console() | undefined) -> pid().
device(undefined) -> group_leader();
device(Console) -> clause_js_console:device(Console).

%% Watches one of the processes that are left, the oldest being the likeliest to last.
-spec linger(#program{}) -> ok.
linger(#program{channel = Channel, console = Console, main = Main} = Program) ->
    case clause_js:descendants(self()) -- [Main, device(Console)] of
        [] ->
            stop(Channel, 0, undefined);
        [Oldest | _] ->
            monitor(process, Oldest, [{tag, {?MODULE, gone}}]),
            loop(Program)
    end.

-spec stop(clause_js:channel(), 0..255, tuple() | undefined) -> ok.
stop(Channel, Status, Exception) ->
    process_flag(trap_exit, true),
    clause_js:kill_descendants(self()),
    clause_js:emit(Channel, {ended, Status, Exception}).
