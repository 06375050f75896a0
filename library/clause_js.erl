%% The Erlang end of the JavaScript API (js/api/connection.ts).
%%
%% JavaScript posts a payload to an address, {Process, Tag}; the process gets {Tag, Payload}. Erlang emits a
%% term on a numbered channel. Every request is a call of a function and has a channel of its own, on which
%% it may emit events, and on which this server emits its outcome.
-module(clause_js).
-export([start/0, is_running/0, emit/2, return_address/1, decode/1, descendants/1, kill_descendants/1,
         describe_exception/3]).
%% For JavaScript to call.
-export([serve/2, send/2]).

-export_type([channel/0, payload/0]).

-type channel() :: non_neg_integer().
%% An encoded term, unless there was no room for it.
-type payload() :: binary() | enomem.

-define(READY_CHANNEL, 0).
%% A label by which clause_io knows it.
-define(RELAY, clause_js_relay).

-record(state, {requests = #{} :: #{channel() => {pid(), reference()}},
                %% It sends JavaScript's messages, so that they keep their order.
                sender :: pid() | undefined}).

-spec start() -> ok.
start() ->
    _ = spawn_opt(fun init/0, [{priority, max}]),
    ok.

-spec is_running() -> boolean().
is_running() ->
    whereis(?MODULE) =/= undefined.

-spec emit(channel(), term()) -> ok.
emit(Channel, Term) ->
    emit_binary(Channel, term_to_binary(Term)).

%% What JavaScript posts there arrives at the caller as {Tag, Payload}.
-spec return_address(term()) -> binary().
return_address(Tag) ->
    term_to_binary({self(), Tag}).

-spec decode(payload()) -> term().
decode(enomem) -> error(enomem);
decode(Payload) -> binary_to_term(Payload).

%%% The server

-spec init() -> no_return().
init() ->
    register(?MODULE, self()),
    attach(),
    emit(?READY_CHANNEL, ready),
    loop(#state{}).

-spec loop(#state{}) -> no_return().
loop(State) ->
    receive
        Message -> loop(handle(Message, State))
    end.

-spec handle(term(), #state{}) -> #state{}.
handle({{request, Channel, new}, Payload}, State) ->
    track(Channel, spawn(fun() -> perform(Channel, Payload, fun unlink_processes/0) end), State);
handle({{request, Channel, stoppable}, Payload}, State) ->
    Perform = fun() -> start_relay(), perform(Channel, Payload, fun unlink_processes/0) end,
    track(Channel, spawn(Perform), State);
handle({{request, Channel, sender}, Payload}, #state{sender = Last} = State) ->
    Sender = case is_pid(Last) andalso is_process_alive(Last) of
                 true -> Last;
                 false -> spawn(fun() -> serve_requests(fun(_Stray) -> ok end) end)
             end,
    handle({{request, Channel, Sender}, Payload}, State#state{sender = Sender});
handle({{request, Channel, Pid}, Payload}, State) when is_pid(Pid) ->
    Pid ! {?MODULE, Channel, Payload},
    track(Channel, Pid, State);
handle({outcome, Channel, Outcome}, State) when is_binary(Outcome) ->
    finish(Channel, fun(_Pid) -> emit_binary(Channel, Outcome) end, State);
handle({{down, Channel}, _Monitor, process, Pid, Reason}, #state{requests = Requests} = State)
  when is_map_key(Channel, Requests) ->
    Reason =:= shutdown orelse kill_descendants(Pid),
    case Reason of
        killed ->
            %% If init is taking the system down, the exit status is to be the outcome.
            whereis(kernel_sup) =:= undefined orelse
                emit(Channel, {raised, {exit, killed, [], ~"exception exit: killed"}}),
            State#state{requests = maps:remove(Channel, Requests)};
        _ ->
            %% Describing it takes memory and loads code, for which this process must not wait.
            Describe = fun() -> conclude(Channel, {raised, describe_exception(exit, Reason, [])}) end,
            track(Channel, spawn(Describe), State)
    end;
handle({{abort, Channel}, _Payload}, State) ->
    finish(Channel, fun(Pid) -> kill_descendants(Pid), exit(Pid, kill) end, State);
handle({halt, Leader, Status}, State) ->
    clause_js_program:is_leader(Leader) orelse halt(Status),
    Leader ! {halt, Status},
    State;
handle(_Stray, State) ->
    State.

-spec track(channel(), pid(), #state{}) -> #state{}.
track(Channel, Pid, #state{requests = Requests} = State) ->
    Monitor = monitor(process, Pid, [{tag, {down, Channel}}]),
    State#state{requests = Requests#{Channel => {Pid, Monitor}}}.

-spec finish(channel(), fun((pid()) -> term()), #state{}) -> #state{}.
finish(Channel, Conclude, #state{requests = Requests} = State) ->
    case maps:take(Channel, Requests) of
        {{Pid, Monitor}, Rest} ->
            demonitor(Monitor),
            Conclude(Pid),
            State#state{requests = Rest};
        error ->
            State
    end.

%%% Requests

-spec perform(channel(), payload(), fun(() -> term())) -> ok.
perform(Channel, Payload, Tidy) ->
    Outcome = try
                  {Module, Function, Arguments} = decode(Payload),
                  {returned, apply(Module, Function, Arguments)}
              catch
                  Class:Reason:Stack -> {raised, describe_exception(Class, Reason, Stack)}
              end,
    Tidy(),
    conclude(Channel, Outcome).

-spec conclude(channel(), {returned | raised, term()}) -> ok.
conclude(Channel, Outcome) ->
    ?MODULE ! {outcome, Channel, term_to_binary(Outcome)},
    ok.

%% So that what a start_link has started outlives the call.
-spec unlink_processes() -> [true].
unlink_processes() ->
    {links, Links} = process_info(self(), links),
    [unlink(Pid) || Pid <- Links, is_pid(Pid)].

-spec describe_exception(error | exit | throw, term(), erlang:stacktrace()) -> tuple().
describe_exception(Class, Reason, WholeStack) ->
    Stack = lists:takewhile(fun(Frame) -> not is_ours(element(1, Frame)) end, WholeStack),
    Text = try
               clause_script:format_exception(Class, Reason, Stack)
           catch
               _:_ -> io_lib:format("exception ~w: ~0tP", [Class, Reason, 50])
           end,
    {Class, Reason, [describe_frame(Frame) || Frame <- Stack], unicode:characters_to_binary(Text)}.

-spec is_ours(term()) -> boolean().
is_ours(Module) ->
    lists:member(Module, [?MODULE, clause_js_code, clause_js_program]).

-spec describe_frame(tuple()) -> tuple().
describe_frame({Fun, Arguments, Location}) ->
    {Module, Name, _Arity} = erlang:fun_info_mfa(Fun),
    describe_frame({Module, Name, Arguments, Location});
describe_frame({Module, Name, Arguments, Location}) ->
    File = proplists:get_value(file, Location),
    {Module, Name, Arguments, io_lib:char_list(File) andalso File, proplists:get_value(line, Location)}.

%% The life of a process that JavaScript drives.
-spec serve(channel(), atom()) -> no_return().
serve(Channel, Name) ->
    Name =:= undefined orelse register(Name, self()),
    start_relay(),
    emit(Channel, {started, self()}),
    serve_requests(fun(Message) -> emit(Channel, {message, Message}) end).

-spec serve_requests(fun((term()) -> ok)) -> no_return().
serve_requests(Forward) ->
    receive
        {?MODULE, Channel, Payload} -> perform(Channel, Payload, fun() -> ok end);
        {?MODULE, close} -> process_flag(trap_exit, false), exit(self(), shutdown);
        Message -> Forward(Message)
    end,
    serve_requests(Forward).

%% Unlike erlang:send/2, it does not give the message back.
-spec send(erlang:send_destination(), term()) -> undefined.
send(Destination, Message) ->
    Destination ! Message,
    undefined.

%%% Relays
%%
%% A process whose parent has ended can be traced to its request only by its group leader. So a request that
%% may be stopped has one of its own, which passes I/O on for as long as it leads anybody.

-spec start_relay() -> true.
start_relay() ->
    Request = self(),
    group_leader(spawn(fun() -> proc_lib:set_label(?RELAY), relay_for([Request]) end), Request).

-spec relay_for([pid()]) -> ok.
relay_for([]) -> ok;
relay_for([Oldest | _]) -> relay(monitor(process, Oldest)).

-spec relay(reference()) -> ok.
relay(Monitor) ->
    receive
        {'DOWN', Monitor, process, _, _} -> relay_for(descendants(self()));
        Message -> group_leader() ! Message, relay(Monitor)
    end.

%%% Builtins

%% The system now ends if the caller does, and others' calls of halt/1 are referred to it.
-spec attach() -> ok.
attach() ->
    erlang:nif_error(notsup).

-spec emit_binary(channel(), binary()) -> ok.
emit_binary(_Channel, _Message) ->
    erlang:nif_error(notsup).

%% Those that Root has spawned or leads, and so on, the oldest first.
-spec descendants(pid()) -> [pid()].
descendants(_Root) ->
    erlang:nif_error(notsup).

-spec kill_descendants(pid()) -> ok.
kill_descendants(_Root) ->
    erlang:nif_error(notsup).
