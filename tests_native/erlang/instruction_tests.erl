%% Every kind of instruction, on values at the edges of its fast paths. Each check runs often enough to be
%% compiled, and must give the same result cold and hot.
-module(instruction_tests).
-export([main/1, id/1, many/9, spin/1]).

-record(point, {x = 0, y = 0, label = none}).

main(_) ->
    Checks = [{operators, fun operators/0, 1}, {constants, fun constants/0, 30}, {ranges, fun ranges/0, 30},
              {floats, fun floats/0, 100}, {type_tests, fun type_tests/0, 60}, {selects, fun selects/0, 60},
              {calls, fun calls/0, 1200}, {recursion, fun recursion/0, 2}, {exceptions, fun exceptions/0, 150},
              {maps, fun maps/0, 1200}, {records, fun records/0, 4}, {bits, fun bits/0, 40},
              {receives, fun receives/0, 3}],
    [io:format("~s ~w~n", [Name, erlang:phash2(repeat(Times, Check))]) || {Name, Check, Times} <- Checks],
    ok.

id(X) -> X.

repeat(Times, Check) ->
    [Result] = lists:usort([Check() || _ <- lists:seq(1, Times)]),
    Result.

attempt(Fun) -> try Fun() catch Class:Reason -> {Class, Reason} end.

integers() ->
    [Sign * ((1 bsl Bits) + Step) || Sign <- [1, -1], Bits <- [0, 5, 29, 31, 32, 58, 59, 60, 64], Step <- [-1, 0]].

floats_at_edges() -> [0.0, -0.0, 1.5, -2.25, 1.0e38, 1.0e39, 1.0e-39, 1.0e300, 5.0e-324].

terms() ->
    [a, true, false, [], [1], 0, 1 bsl 70, 1.0, 1.0e100, {}, {a, 1}, #{}, <<>>, <<1:3>>, <<0:800>>,
     fun id/1, maps:from_keys(lists:seq(1, 40), 0)].

operators() ->
    Values = [a | integers() ++ floats_at_edges()],
    [begin
         Result = attempt(fun() -> operate(Op, A, B) end),
         Result = attempt(fun() -> apply(erlang, Op, [A, B]) end)
     end || Op <- ['+', '-', '*', '/', 'div', 'rem', 'band', 'bor', 'bxor', '<', '>=', '==', '=:=', min, max],
            A <- Values, B <- Values]
    ++ [attempt(fun() -> {A bsl B, A bsr B} end) || A <- Values, B <- id([-65, -1, 0, 1, 30, 59, 63, 64, 200, a])].

operate('+', A, B) -> A + B;
operate('-', A, B) -> A - B;
operate('*', A, B) -> A * B;
operate('/', A, B) -> A / B;
operate('div', A, B) -> A div B;
operate('rem', A, B) -> A rem B;
operate('band', A, B) -> A band B;
operate('bor', A, B) -> A bor B;
operate('bxor', A, B) -> A bxor B;
operate('<', A, B) -> A < B;
operate('>=', A, B) -> A >= B;
operate('==', A, B) -> A == B;
operate('=:=', A, B) -> A =:= B;
operate(min, A, B) -> min(A, B);
operate(max, A, B) -> max(A, B).

constants() -> [with_constants(A) || A <- integers()].

with_constants(A) ->
    [A + 1, A - 1, 1 - A, A + -7, A * 3, A * -1, A * 0, A * 16#100000001B3, A div 7, A div -7, A rem 7, A rem -7,
     A band 255, A band -256, A bor 1, A bsl 3, A bsr 3, A bsr 70, bnot A, -A, A / 2, A * 0.5,
     (A bsl 13) band 16#FFFFFFFFFFFFFFFF, (A * 16#1000193) band 16#FFFFFFFF, (A + A) band 16#FFFFFFFFFFFFFFFF].

%% The operands' ranges are known here, so checks are dropped wherever they cannot fail.
ranges() -> [in_ranges(A band 16#FFFFFFFF, B rem (1 bsl 58), B band 63) || A <- integers(), B <- [A, A - 3]].

in_ranges(A, B, Count) ->
    [A + B, B + B + B, A - B, A * A, B * Count, A bsl Count, B bsr Count, A bxor B, B div (A + 1), B rem (Count + 1)].

floats() -> [attempt(fun() -> in_registers(A, B) end) || A <- floats_at_edges(), B <- [3, 1 bsl 80, 1 bsl 2000, a, 0.0, 0.1]].

in_registers(A, B) when is_float(A) -> {-A * 2.0 + A / B - 1.0, math:sqrt(A)}.

type_tests() ->
    [{is_atom(T), is_boolean(T), is_list(T), is_integer(T), is_float(T), is_number(T), is_pid(T), is_port(T),
      is_reference(T), is_binary(T), is_bitstring(T), is_tuple(T), is_map(T), is_function(T), is_function(T, 1),
      guarded(T)} || T <- [self(), make_ref() | terms()]].

guarded(T) when hd(T) =:= 1; tl(T) =:= [] -> list;
guarded(T) when element(2, T) > 0 -> {pair, tuple_size(T)};
guarded(T) when map_get(40, T) =:= 0 -> {map, map_size(T)};
guarded(T) when byte_size(T) > 0 -> {bits, bit_size(T), byte_size(T)};
guarded(T) when T + 1 > 1 -> number;
guarded(T) when is_function(T, 1) -> function;
guarded(_) -> other.

selects() -> [{dense(T), sparse(T)} || T <- lists:seq(-2, 9) ++ [1000, b, e, {1, 2, 3} | terms()]].

dense(N) -> case N of -1 -> a; 1 -> b; 2 -> c; 3 -> d; 5 -> e; 6 -> f; 8 -> g; _ -> none end.

sparse(T) ->
    case T of
        a -> 1; b -> 2; c -> 3; d -> 4; e -> 5; 1000 -> 6; 1 bsl 70 -> 7; 1.0 -> 8;
        {} -> 9; {_, _} -> 10; {_, _, _} -> 11; _ -> 0
    end.

many(A, B, C, D, E, F, G, H, I) -> [A, B, C, D, E, F, G, H, I].

calls() ->
    [P, Q, R, S, T] = id([p, q, r, s, t]),
    Module = id(?MODULE),
    [(id(fun() -> {P, Q, R, S, T} end))(), (id(fun(A, B, C) -> {A, B, C, P, Q} end))(1, 2, 3),
     (id(fun(A, B, C, D, E) -> many(E, D, C, B, A, P, Q, R, S) end))(1, 2, 3, 4, 5),
     Module:many(1, 2, 3, 4, 5, 6, 7, 8, 9), apply(Module, id(many), lists:seq(1, 9)), apply(id(fun id/1), id([x])),
     (id(fun lists:reverse/2))([1, 2], []), (id(fun erlang:abs/1))(-1),
     attempt(fun() -> (id(P))(1) end), element(1, element(2, attempt(fun() -> (id(fun id/1))(1, 2) end))),
     attempt(fun() -> (id(1)):id(2) end), attempt(fun() -> apply(Module, id, id(improper)) end)].

recursion() ->
    List = lists:seq(1, 20000),
    {lists:sum(alternate(List)), ackermann(2, 300), ping(20000), bit_size(prefixed(3000)), factorial(600) rem 1009,
     attempt(fun() -> alternate(List ++ [a]) end), wide(3000, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12),
     hd(descend_again(100000, 100000))}.

%% The frames that have returned must not count towards the depth that the engine's stack allows.
descend_again(0, _) -> [];
descend_again(N, Top) -> Rest = descend_again(N - 1, Top), [case N of Top -> ping(N); _ -> 0 end | Rest].

alternate([]) -> id([0]);
alternate([H | T]) when H rem 3 =:= 0 -> [H | alternate(T)];
alternate([H | T]) when H rem 3 =:= 1 -> [-H, 1 | alternate(T)];
alternate([H | T]) when is_integer(H) -> alternate(T).

ackermann(0, N) -> N + 1;
ackermann(M, 0) -> ackermann(M - 1, 1);
ackermann(M, N) -> ackermann(M - 1, ackermann(M, N - 1)).

ping(0) -> 0;
ping(N) -> 1 + pong(N - 1).
pong(N) -> 2 + ping(N).

prefixed(0) -> <<>>;
prefixed(N) -> <<N:9, (prefixed(N - 1))/bits>>.

factorial(0) -> 1;
factorial(N) -> N * factorial(N - 1).

wide(0, A, B, C, D, E, F, G, H, I, J, K, L) -> A + B + C + D + E + F + G + H + I + J + K + L;
wide(N, A, B, C, D, E, F, G, H, I, J, K, L) -> 1 + narrow(N - 1, {B, C, D, E, F, G, H, I, J, K, L, A}).
narrow(N, {A, B, C, D, E, F, G, H, I, J, K, L}) -> 1 + wide(N, A, B, C, D, E, F, G, H, I, J, K, L).

exceptions() -> [traced(Which) || Which <- lists:seq(1, 16)].

traced(Which) ->
    try
        try fail(id(Which)) catch throw:never -> ok after put(cleaned, Which) end
    catch
        Class:Reason:Stack ->
            Frames = [{M, F, A} || {M, F, A, _} <- lists:takewhile(fun(Frame) -> element(2, Frame) =/= traced end, Stack)],
            {Class, Reason, Frames, erase(cleaned)}
    end.

fail(1) -> {ok, _} = id(error);
fail(2) -> case id(x) of y -> z end;
fail(3) -> Test = id(false), if Test -> yes end;
fail(4) -> try id(x) of y -> z catch _:_ -> caught end;
fail(5) -> {(id({}))#point.x};
fail(6) -> {throw(ball)};
fail(7) -> {exit(gone)};
fail(8) -> {element(3, id({a}))};
fail(9) -> {atom_to_list(id(9))};
fail(10) -> try error(first) catch error:first:Stack -> erlang:raise(exit, second, Stack) end;
fail(11) -> {(id(#{}))#{key := 1}};
fail(12) -> Size = id(all), <<_:Size/binary>> = id(<<1, 2>>);
fail(13) -> {(id(1)):id(2)};
fail(15) -> erlang:(id(exit))(dynamic);
fail(14) -> {error(improper, id([1 | 2]))}.

maps() ->
    [shaped(Map) || Map <- id([#{a => 1, b => 2}, #{0 => 0, a => 3, b => 4, {c} => 5}, #{b => 1}, #{},
                               maps:merge(maps:from_keys(lists:seq(1, 40), 0), #{a => 6, b => 7})])].

shaped(#{a := A, b := B, {c} := C} = Map) -> Map#{a := B, {c} := A, d => C};
shaped(#{a := A, b := B} = Map) -> Map#{a := B, b := A};
shaped(#{b := _} = Map) -> Map#{a => new, b => again};
shaped(Map) -> Map#{1.0 => float, 1 => integer}.

%% The compiler updates this record in place, while collections move it to the old heap.
records() -> {walk(20000, #point{label = id([])}), lists:foldl(fun widen/2, id(erlang:make_tuple(60, 0)), lists:seq(1, 2000))}.

widen(N, Wide) when tuple_size(Wide) =:= 60 -> setelement(59, setelement(2, Wide, N), element(2, Wide)).

walk(0, Point) -> Point#point{label = length(Point#point.label)};
walk(N, #point{x = X, label = Label} = Point) -> walk(N - 1, Point#point{x = X + 1, label = [{N} | Label]}).

bits() ->
    Data = << <<(N * 37)>> || N <- lists:seq(1, 90) >>,
    Text = <<"a", 16#E9/utf8, 16#20AC/utf8, 16#1F600/utf8, "z">>,
    [begin
         <<_:Skip, Shifted/bits>> = <<0:Skip, Data/binary>>,
         <<_:Skip, Letters/bits>> = <<0:Skip, Text/binary, 255>>,
         {fields(Shifted), fields(<<Shifted:40/binary>>), [C || <<C/utf8>> <= Letters], sized(Skip, Shifted),
          << <<(B * 11)/utf8>> || <<B>> <= Shifted >>, << <<B:3, (-B):13, 1:8>> || <<B:5>> <= Shifted >>,
          [C || <<C/utf8>> <= id(<<16#C1, 16#81>>)]}
     end || Skip <- lists:seq(0, 9)].

fields(<<A:1, B:7, C:8/signed, D:9, E:16/little, F:23/signed, G:32/little-signed, H:57, I:64, J:13/little,
         K:32/float, L:3/binary, _:6, Rest/bits>>) ->
    {A, B, C, D, E, F, G, H, I, J, K, L, Rest};
fields(<<37, 74, 111, Rest/binary>>) -> {prefix, Rest};
fields(_) -> no_match.

sized(Size, Bits) ->
    <<A:Size, B:Size/binary, _:Size/unit:3, _/bits>> = Bits,
    <<A:Size/little, B/binary, A/utf8, A/utf16, A/utf32-little, A:64/float, "text", -1:70>>.

receives() ->
    Self = self(),
    Spinner = spawn(?MODULE, spin, [0]),
    spawn(fun() -> [Self ! {N rem 3, N} || N <- lists:seq(1, 1500)], Self ! done end),
    receive done -> exit(Spinner, kill) end,
    {[drain(Key, 0) || Key <- [2, 0, 1]], attempt(fun() -> receive never -> ok after id(soon) -> ok end end)}.

spin(N) -> spin(N + 1).

drain(Key, Sum) -> receive {Key, N} -> drain(Key, (Sum * 3 + N) rem 1000003) after 0 -> Sum end.
