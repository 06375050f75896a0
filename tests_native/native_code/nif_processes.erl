%% What NIFs do besides making terms.
-module(nif_processes).
-export([main/1]).
-on_load(load/0).
-nifs([make/1, number/1, text/2, watch/2, unwatch/1, use_pipe/2, relay/1, sum/3, hop/2, linger/2,
       outlast_halt/1]).

load() -> erlang:load_nif("./nif_processes", []).

main(_) ->
    [in_process(Test) || Test <- [fun resources/0, fun monitors/0, fun descriptors/0, fun threads/0,
                                  fun long_calls/0, fun killing/0]],
    Self = self(),
    spawn(fun() -> outlast_halt(Self) end),
    await(lingering).

in_process(Test) ->
    {_, Monitor} = spawn_monitor(Test),
    receive {'DOWN', Monitor, _, _, Reason} -> normal = Reason end.

await(Message) -> receive Message -> ok end.

absent(Message) ->
    garbage_collect(),
    receive Message -> error({unexpected, Message}) after 10 -> ok end.

await_end_of(Number) ->
    garbage_collect(),
    await({destroyed, Number, thing}).

resources() ->
    Table = ets:new(things, []),
    ets:insert(Table, {key, make(1)}),
    absent({destroyed, 1, thing}),
    1 = number(binary_to_term(term_to_binary(ets:lookup_element(Table, key, 2)))),
    {'EXIT', {badarg, _}} = failure(fun() -> number(make_ref()) end),
    ets:delete(Table),
    await_end_of(1),
    put(text, binary:part(text(make(2), 100), 10, 80)),
    absent({destroyed, 2, thing}),
    true = <<(erase(text))/binary, "!">> =:= <<(binary:copy(<<"x">>, 80))/binary, "!">>,
    await_end_of(2),
    %% However short, such a binary stands for its resource in every process.
    Handle = text(make(3), 1),
    in_process(fun() -> <<"xx">> = text(Handle, 2) end).

monitors() ->
    Thing = make(1),
    [First, Second, Third] = [spawn(fun() -> await(stop) end) || _ <- [1, 2, 3]],
    register(first, First),
    true = is_reference(watch(Thing, first)),
    First ! stop,
    await({down, 1, First}),
    false = unwatch(Thing),
    noproc = watch(Thing, First),
    noproc = watch(Thing, nobody),
    watch(Thing, Second),
    true = unwatch(Thing),
    Second ! stop,
    absent({down, 1, Second}),
    %% A monitor does not keep its resource.
    watch(make(2), Third),
    await_end_of(2),
    Third ! stop,
    absent({down, 2, Third}),
    1 = number(Thing).

descriptors() ->
    select_on(make(1)),
    await({stopped, 1, thing}),
    await_end_of(1).

select_on(Thing) ->
    Reference = make_ref(),
    Ready = {select, Thing, Reference, ready_input},
    [0, 0] = [use_pipe(Thing, Action) || Action <- [open, Reference]],
    absent(Ready),
    1 = use_pipe(Thing, write),
    await(Ready),
    absent(Ready),
    0 = use_pipe(Thing, {own, "message"}),
    await({own, "message"}),
    [1, 0, 16, 0, 1] = [use_pipe(Thing, Action) || Action <- [read, Reference, cancel, cancel, write]],
    absent(Ready),
    true = use_pipe(Thing, stop) > 0.

threads() ->
    ok = relay(200),
    [N = receive {relay, Got} -> Got end || N <- lists:seq(0, 200)].

long_calls() ->
    {500500, Slices} = sum(lists:seq(1, 1000), 0, 0),
    true = Slices >= 90,
    Bad = lists:seq(1, 100) ++ [x],
    {'EXIT', {badarg, [{?MODULE, sum, [Bad, 0, 0], _} | _]}} = failure(fun() -> sum(Bad, 0, 0) end),
    [1, 2, 1, 3, 2, 2, 1] = hop([1, 1, 2, 0, 1, 0], []),
    {'EXIT', {badarg, _}} = failure(fun() -> hop([1, 7], []) end).

killing() ->
    Self = self(),
    put(thing, make(1)),
    {Victim, Monitor} = spawn_monitor(fun() -> receive Thing -> linger(Self, Thing) end end),
    Victim ! erase(thing),
    await(lingering),
    {current_function, {?MODULE, linger, 2}} = process_info(Victim, current_function),
    absent({destroyed, 1, thing}),
    exit(Victim, kill),
    await({'DOWN', Monitor, process, Victim, killed}),
    await({orphaned, 1, thing}),
    await_end_of(1).

failure(Fun) ->
    try Fun() catch error:Reason:Trace -> {'EXIT', {Reason, Trace}} end.

make(_) -> erlang:nif_error(not_loaded).
number(_) -> erlang:nif_error(not_loaded).
text(_, _) -> erlang:nif_error(not_loaded).
watch(_, _) -> erlang:nif_error(not_loaded).
unwatch(_) -> erlang:nif_error(not_loaded).
use_pipe(_, _) -> erlang:nif_error(not_loaded).
relay(_) -> erlang:nif_error(not_loaded).
sum(_, _, _) -> erlang:nif_error(not_loaded).
hop(_, _) -> erlang:nif_error(not_loaded).
linger(_, _) -> erlang:nif_error(not_loaded).
outlast_halt(_) -> erlang:nif_error(not_loaded).
