%% Order, equality, hashes and the external format of generated terms. The digests are OTP's.
-module(term_tests).
-export([main/1]).
-compile([nowarn_deprecated_function]).

main(_) ->
    rand:seed(exsss, {1, 2, 3}),
    Terms = [term(3) || _ <- lists:seq(1, 700)],
    Twins = [{Term, mutate(Term)} || Term <- Terms],
    digest(order, [relations(A, B) || {A, B} <- Twins ++ lists:zip(Terms, lists:reverse(Terms))]),
    digest(sorted, [Index || {_, Index} <- lists:sort(lists:zip(Terms, lists:seq(1, length(Terms))))]),
    %% OTP hashes the fields of a record in the order of its atom table, which is not the same in every run.
    Hashable = [Record || Record <- records(), length(records:get_field_names(Record)) < 2],
    digest(phash2, [erlang:phash2(Term, 1 bsl 32) || Term <- Terms ++ Hashable]),
    digest(phash, [erlang:phash(Term, 1 bsl 32) || Term <- Terms]),
    digest(records, [relations(A, B) || A <- records(), B <- records() ++ [{}, #{}]]),
    [digest({minor_version, Version},
            [term_to_binary(Term, [deterministic, {minor_version, Version}]) || Term <- Terms ++ records()])
     || Version <- [0, 1, 2]],
    lists:foreach(fun round_trip/1, Terms ++ records() ++ local_terms()),
    Local = {self(), make_ref(), lists:duplicate(99, a)},
    [Local = binary_to_term(term_to_binary(Local, Options)) || Options <- [[local], [local, {compressed, 1}]]],
    local_identities(),
    deep_and_long_terms(),
    bad_external_terms(),
    iovecs(),
    inspection(),
    Shown = {atom, 'An atom', "a\"b", <<"text">>, <<1, 2:3>>, 1.5, [1 | 2], #{1 => []}, fun a:'B'/1},
    io:format("~s~n", [erts_internal:term_to_string(Shown)]).

iovecs() ->
    Large = binary:copy(<<"large">>, 20),
    [[6, 100], [8, 100, 5, 100], [7, 100, 1], [70]] =
        [[byte_size(Part) || Part <- term_to_iovec(Term)]
         || Term <- [Large, {Large, Large}, <<Large/binary, 1:3>>, binary:part(Large, 0, 64)]],
    Mixed = [Large, fun() -> Large end, erts_debug:unaligned_bitstring(Large, 3), lists:duplicate(3000, Large) | a],
    [true = iolist_to_binary(term_to_iovec(Mixed, Options)) =:= term_to_binary(Mixed, Options)
     || Options <- [[], [compressed]]].

inspection() ->
    List = lists:seq(1, rand:uniform(1) + 2),
    {9, 15} = {erts_debug:size_shared({List, List}), erts_debug:flat_size({List, List})},
    <<1, 2:3>> = erts_debug:unaligned_bitstring(<<1, 2:3>>, 7).

digest(Name, Results) ->
    io:format("~w ~s~n", [Name, binary:encode_hex(erlang:md5(term_to_binary(Results)))]).

relations(A, B) ->
    true = (A =:= B) =:= is_map_key(A, maps:from_keys([B | lists:seq(-999, -950)], [])),
    {A < B, A > B, A == B, A =:= B, erts_internal:cmp_term(A, B)}.

pick(Choices) -> lists:nth(rand:uniform(length(Choices)), Choices).

term(0) -> leaf();
term(Depth) ->
    Some = fun(Most) -> [term(Depth - 1) || _ <- lists:seq(1, rand:uniform(Most + 1) - 1)] end,
    case rand:uniform(12) of
        1 -> Some(3) ++ leaf();
        N when N =< 3 -> Some(4);
        N when N =< 5 -> list_to_tuple(Some(4));
        N when N =< 7 -> maps:from_list([{Key, term(Depth - 1)} || Key <- Some(4)]);
        8 when Depth > 1 -> large_map(Some(3));
        _ -> leaf()
    end.

large_map(Keys) ->
    Map = maps:from_list([{Key, leaf()} || Key <- Keys]),
    maps:merge(maps:from_keys(lists:seq(1, 35 - map_size(Map)), 1), Map).

leaf() ->
    Sign = pick([1, -1]),
    case rand:uniform(10) of
        1 -> Sign * rand:uniform(3);
        2 -> Sign * ((1 bsl pick([8, 27, 31, 32, 59, 64, 96, 2100])) + pick([-1, 0, 1]));
        3 -> Sign * pick([0.0, 1.0, 2.0, 0.1, 1.0e100, 5.0e-324, 576460752303423488.0]);
        4 -> pick([a, b, '', 'é', 'ж', a_long_prefix_1, a_long_prefix_2, list_to_atom(lists:duplicate(200, $ж))]);
        5 -> pick([[], {}, #{}, "string", "abcd", [255, 256]]);
        6 -> bits(pick([0, 3, 8, 88, 96, 101, 512, 520, 1003]));
        7 -> pick([fun lists:map/2, fun lists:sort/1, fun lists:sort/2, fun a:z/0]);
        8 -> identity();
        _ -> rand:uniform(300)
    end.

bits(Size) ->
    Skipped = pick([0, 5]),
    <<_:Skipped, Bits/bits>> = binary_to_term(term_to_binary(<<0:Skipped, (rand:uniform(3) * 16#C0FFEE):Size>>)),
    Bits.

identity() ->
    [Node, A, B, Creation] = [pick("az"), rand:uniform(2), rand:uniform(2), rand:uniform(2)],
    binary_to_term(pick([<<131, 88, 119, 1, Node, A:32, B:32, Creation:32>>,
                         <<131, 120, 119, 1, Node, (A - 1):32, B:32, Creation:32>>,
                         <<131, 90, 3:16, 119, 1, Node, Creation:32, A:32, B:32, 1:32>>])).

%% A term that is the same, or differs in a few places.
mutate([Head | Tail]) -> [mutate(Head) | mutate(Tail)];
mutate(Tuple) when is_tuple(Tuple) -> list_to_tuple([mutate(Element) || Element <- tuple_to_list(Tuple)]);
mutate(Map) when is_map(Map) ->
    Pairs = [{case rand:uniform(map_size(Map) * 2) of 1 -> mutate(Key); _ -> Key end, mutate(Value)}
             || Key := Value <- maps:iterator(Map, ordered)],
    maps:from_list(Pairs);
mutate(Leaf) ->
    case rand:uniform(12) of
        1 -> leaf();
        N when N =< 4, is_integer(Leaf), abs(Leaf) < 1 bsl 100 -> float(Leaf);
        _ -> binary_to_term(term_to_binary(Leaf))
    end.

records() ->
    [records:create(Module, Name, Fields, #{is_exported => IsExported})
     || {Module, Name} <- [{m, r}, {m, s}, {n, r}], IsExported <- [true, false],
        Fields <- [[], [{a, 1}], [{a, 1.0}], [{a, 1}, {b, [2]}], [{b, [2]}, {a, 1}]]].

local_terms() ->
    Captured = id([self()]),
    [self(), make_ref(), alias(), atomics:new(1, []), list_to_port("#Port<0.7>"), fun id/1, fun() -> Captured end].

round_trip(Term) ->
    Binary = term_to_binary(Term),
    Size = byte_size(Binary),
    true = erlang:external_size(Term) >= Size,
    {Term, Size} = binary_to_term(<<Binary/binary, "more">>, [used, safe]),
    Term = binary_to_term(iolist_to_binary(term_to_iovec(Term))),
    [Term = binary_to_term(term_to_binary(Term, Options)) || Options <- [[compressed], [{minor_version, 0}]]],
    badarg = failure(fun() -> binary_to_term(binary:part(Binary, 0, rand:uniform(Size) - 1)) end).

local_identities() ->
    Copy = fun(Term) -> binary_to_term(term_to_binary(Term)) end,
    <<Front:23/binary, _Index:32, Back/binary>> = term_to_binary(Copy),
    Forged = binary_to_term(<<Front/binary, -1:32, Back/binary>>),
    Forged = Copy(Forged),
    badarg = failure(fun() -> binary_to_term(<<131, 114, 0:16, 119, 0, 0>>) end),
    Array = atomics:new(1, []),
    ok = atomics:put(Copy(Array), 1, 7),
    7 = atomics:get(list_to_ref(ref_to_list(Array)), 1),
    Alias = alias(),
    Copy(Alias) ! first,
    list_to_ref(ref_to_list(Alias)) ! second,
    [receive Message -> ok end || Message <- [first, second]],
    Self = list_to_pid(pid_to_list(self())),
    Self = self(),
    Self = (Copy(fun() -> Self end))(),
    "#Ref<0.1900474681.3662938113.88306>" = ref_to_list(list_to_ref("#Ref<0.1900474681.3662938113.88306>")),
    "#Port<0.4294967296000>" = port_to_list(list_to_port("#Port<0.4294967296000>")),
    [badarg = failure(fun() -> list_to_pid(Text) end)
     || Text <- ["", "<0.1>", "<0.1.2", "<0.1.2>x", "<0..2>", "<1.1.2>", "<0.4294967296.0>", [$< | a]]],
    [badarg = failure(fun() -> list_to_ref(Text) end) || Text <- ["#Ref<0.1>", "#Ref<0.1.2.3333333>"]].

%% Deeper than any C++ stack, and longer than a portion of work.
deep_and_long_terms() ->
    Nest = fun(Wrap, Depth, Core) -> lists:foldl(fun(_, Inner) -> Wrap(Inner) end, Core, lists:seq(1, Depth)) end,
    Large = maps:from_keys(lists:seq(1, 33), []),
    Shapes = [{fun(Inner) -> {Inner, x} end, 50000}, {fun(Inner) -> [Inner, x] end, 50000},
              {fun(Inner) -> #{1 => Inner} end, 50000}, {fun(Inner) -> [1.0e100, $a | Inner] end, 50000},
              {fun(Inner) -> Large#{Inner => x} end, 20}],
    digest(deep, [begin
                      [One, Two] = [Nest(Wrap, Depth, Core) || Core <- [one, two]],
                      One = binary_to_term(term_to_binary(One)),
                      {One < Two, One == Two, erlang:phash2(One), erlang:external_size(Two) > Depth}
                  end || {Wrap, Depth} <- Shapes]),
    Strings = [lists:duplicate(Length, $a) || Length <- [65535, 65536]],
    digest(strings, [{term_to_binary(String), erlang:phash2(String)} || String <- Strings]).

bad_external_terms() ->
    <<131, 121, Checksum:32, Local/binary>> = term_to_binary(a, [local]),
    [badarg = failure(fun() -> binary_to_term(Binary) end)
     || Binary <- [<<>>, <<130, 106>>, <<131, 0>>, <<131, 105, -1:32>>, <<131, 108, -1:32, 106>>,
                   <<131, 109, -1:32>>, <<131, 116, -1:32>>, <<131, 111, -1:32, 0>>, <<131, 67, -1:32, 0>>,
                   <<131, 116, 2:32, 97, 1, 97, 1, 97, 1, 97, 2>>, <<131, 70, 16#7FF:12, 0:52>>,
                   <<131, 119, 1, 255>>, <<131, 100, 256:16, 0:2048>>, <<131, 77, 1:32, 0, 1>>,
                   <<131, 77, 1:32, 9, 1>>, <<131, 80, 10:32, 1, 2, 3>>, <<131, 99, "1.5x", 0:216>>,
                   <<131, 80, 2:32, (zlib:compress(<<106>>))/binary>>, <<131, 103, 119, 1, $a, 1:64, 4>>,
                   <<131, 90, 6:16, 119, 1, $a, 0:224>>, <<131, 113, 97, 1, 97, 1, 97, 1>>,
                   <<131, 121, (Checksum + 1):32, Local/binary>>]],
    [badarg = failure(fun() -> binary_to_term(Binary, [safe]) end)
     || Binary <- [<<131, 119, 11, "never_heard">>, <<131, 113, 119, 1, $a, 119, 1, $b, 97, 77>>]],
    badarg = failure(fun() -> binary_to_term(<<131, 106>>, id([unknown])) end),
    [badarg = failure(fun() -> term_to_binary(a, Options) end)
     || Options <- [a, [a], [{compressed, 10}], [{minor_version, 3}], [local, deterministic], [local | a]]].

failure(Fun) ->
    try Fun() of
        Value -> {no_failure, Value}
    catch
        error:Reason -> Reason
    end.

id(Term) -> binary_to_term(term_to_binary(Term)).
