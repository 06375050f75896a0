%% What a program can see of garbage collection: data survives it, and garbage does not pile up.
-module(collector_tests).
-export([main/1]).

main(_) ->
    [isolated(Test) || Test <- [fun keeps_every_root/0, fun keeps_a_match_going/0, fun frees_garbage/0,
                                fun frees_garbage_on_the_way_back/0, fun releases_binaries/0, fun keeps_sharing/0,
                                fun gives_memory_back/0]],
    io:format("ok~n").

isolated(Test) ->
    {_, Monitor} = spawn_monitor(Test),
    receive {'DOWN', Monitor, process, _, Reason} -> normal = Reason end.

sample(N) ->
    {N bsl 80, N * 1.0e200, <<N:80>>, <<N:8000>>, lists:seq(1, N), #{N => [N]}, fun() -> N end,
     maps:from_keys(lists:seq(1, 40), {N})}.

churn(0) -> ok;
churn(Rounds) -> 200 = length(lists:seq(1, 200)), churn(Rounds - 1).

heap_bytes() -> element(2, process_info(self(), memory)).

keeps_every_root() ->
    put(kept, sample(1)),
    [self() ! {Tag, sample(2)} || Tag <- [skipped, wanted, unread]],
    OnStack = receive {wanted, Wanted} -> Wanted end,
    Trace = try error(sample(3)) catch error:Reason:Stack -> churn(50), {Reason, element(1, hd(Stack))} end,
    [begin churn(50), erlang:garbage_collect(self(), [{type, Type}]) end || Type <- [minor, major, minor]],
    true = {get(kept), OnStack, Trace} =:= {sample(1), sample(2), {sample(3), ?MODULE}},
    [receive {Tag, Message} -> true = Message =:= sample(2) end || Tag <- [unread, skipped]].

%% The bytes of a short binary move with the heap, under the match that is reading them.
keeps_a_match_going() -> 1275 = sum_bytes(list_to_binary(lists:seq(1, 50)), 0).

sum_bytes(<<Byte, Rest/binary>>, Sum) -> erlang:garbage_collect(), sum_bytes(Rest, Sum + Byte);
sum_bytes(<<>>, Sum) -> Sum.

%% Without collections these integers would come to 80 MB.
frees_garbage() ->
    Big = 1 bsl 64000,
    Big = count_down({Big + 10000}, Big),
    true = heap_bytes() < 20_000_000.

count_down({Limit}, Limit) -> Limit;
count_down({N}, Limit) -> count_down({N - 1}, Limit).

%% No function is entered while these frames return; they make 160 MB.
frees_garbage_on_the_way_back() ->
    _ = add_on_return(2000, 1 bsl 640000),
    true = heap_bytes() < 40_000_000,
    _ = call_on_return(4000, 1 bsl 640000),
    true = heap_bytes() < 40_000_000.

add_on_return(0, Big) -> Big;
add_on_return(N, Big) -> add_on_return(N - 1, Big) + 1.

call_on_return(0, Big) -> {Big};
call_on_return(N, Big) -> {Sum} = call_on_return(N - 1, Big), {add(N, Sum)}.

add(A, B) -> A + B.

gives_memory_back() ->
    300_000 = length([N || N <- lists:seq(1, 300_000)]),
    erlang:garbage_collect(),
    true = heap_bytes() < 200_000.

releases_binaries() ->
    [100_000 = byte_size(binary:copy(<<N:80>>, 10_000)) || N <- lists:seq(1, 1000)],
    {binary, Held} = process_info(self(), binary),
    true = length(Held) < 500,
    erlang:garbage_collect(),
    {binary, []} = process_info(self(), binary).

keeps_sharing() ->
    Shared = lists:foldl(fun(_, Term) -> {Term, Term} end, self(), lists:seq(1, 100)),
    erlang:garbage_collect(),
    {Left, Right} = Shared,
    true = erts_debug:same(Left, Right) andalso heap_bytes() < 100_000.
