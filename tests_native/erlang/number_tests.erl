%% Numbers. Each printed line is a digest of many results, errors included, on operands around every
%% width at which a representation changes and on seeded random ones.
-module(number_tests).
-export([main/1]).

-define(LARGEST_BITS, 4194240).

main(_) ->
    rand:seed(exsss, 29),
    Integers = edge_integers() ++ [random_integer(Bits) || Bits <- lists:seq(5, 330, 25)],
    Floats = edge_floats() ++ [random_float() || _ <- lists:seq(1, 150)],
    Mixed = [a, [] | Integers ++ edge_floats()],
    [report(Op, [outcome(erlang, Op, [A, B]) || A <- Mixed, B <- Mixed])
     || Op <- ['+', '-', '*', '/', 'div', 'rem', 'band', 'bor', 'bxor', '<', '==']],
    [report(Op, [outcome(erlang, Op, [A, B]) || A <- Mixed, B <- shift_counts()]) || Op <- ['bsl', 'bsr']],
    report(unary, [outcome(erlang, Op, [A])
                   || Op <- ['+', '-', 'bnot', abs, float, round, trunc, floor, ceil], A <- Mixed ++ Floats]),
    report(instructions, [instructions(A, B) || A <- Integers, B <- Integers, B =/= 0]),
    report(long, [long(A, B) || A <- long_sizes(), B <- long_sizes()]),
    report(integer_text, [integer_text(N, Base) || N <- Integers, Base <- lists:seq(2, 36)]),
    report(long_text, [integer_text(random_integer(Bits), Base)
                       || Bits <- long_sizes(), Base <- [2, 7, 10, 16, 36]]),
    report(float_text, [float_text(F) || F <- Floats ++ decimal_floats()]),
    report(reading, reading()),
    report(math, math()),
    size_limit(),
    very_long_text().

%% The bytes of the external form show whether an integer has its one right representation.
report(Name, Results) ->
    io:format("~w ~w ~w~n", [Name, length(Results), erlang:crc32(term_to_binary(Results))]).

outcome(Module, Function, Arguments) ->
    try apply(Module, Function, Arguments) catch error:Reason -> {raised, Reason} end.

%%% Operands

edge_integers() ->
    [0, 1, -1, 2, 10, -7, 1 bsl 1023, 1 bsl 1024 |
     [Sign * ((1 bsl Bits) + Step)
      || Bits <- [31, 32, 53, 59, 60, 63, 64, 100, 128], Step <- [-1, 0, 1], Sign <- [1, -1]]].

edge_floats() ->
    [Sign * F || F <- [0.0, 0.49999999999999994, 0.5, 1.0, 2.5,
                       5.0e-324, 1.0e-300, 1.0e100, 1.7976931348623157e308 |
                       [float(1 bsl Bits) || Bits <- [53, 59, 63, 64, 128]]],
                 Sign <- [1, -1]].

decimal_floats() ->
    [Digits * Scale / 1000000
     || Digits <- [1, 12, 125, 995, 1115, 123456789], Scale <- [1, 100, 1000, 1000000, 1.0e9, 1.0e12]].

shift_counts() ->
    [1.0, a | [Sign * N || N <- [0, 1, 4, 31, 32, 58, 59, 60, 63, 64, 65, 127, 128, 129, 1 bsl 32, 1 bsl 64],
                           Sign <- [1, -1]]].

long_sizes() -> [64 * Limbs - 3 || Limbs <- [1, 2, 5, 12, 30, 70, 150, 400]].

%% Long runs of ones and zeros make carries travel.
random_integer(Bits) ->
    Ones = ((1 bsl rand:uniform(Bits)) - 1) bxor ((1 bsl rand:uniform(Bits)) - 1),
    Random = binary:decode_unsigned(rand:bytes(Bits div 8 + 1)) band ((1 bsl Bits) - 1),
    case rand:uniform(4) of
        1 -> Random bor Ones bor 1;
        2 -> -(Random band bnot Ones bor 1);
        3 -> Random bor 1;
        4 -> -(Random bor 1)
    end.

random_float() ->
    Exponent = case rand:uniform(2) of 1 -> rand:uniform(2047) - 1; 2 -> 1000 + rand:uniform(90) end,
    <<F/float>> = <<(rand:uniform(2)):1, Exponent:11, (rand:uniform(1 bsl 52)):52>>,
    F.

%%% Arithmetic

instructions(A, B) ->
    {A + B, A - B, A * B, A div B, A rem B, A band B, A bor B, A bxor B, bnot A, -A, A bsl (B band 127),
     A bsr (B band 127), (A * B) band 16#FFFFFFFFFFFFFFFF, A < B, A =:= B}.

long(BitsA, BitsB) ->
    A = random_integer(BitsA),
    B = random_integer(BitsB),
    Product = A * B,
    {A, 0} = {Product div B, Product rem B},
    {instructions(A, B), A * A, (Product - 1) div B, (Product + 1) rem A, A bsl BitsB, A bsr BitsB}.

size_limit() ->
    Half = id(1) bsl (?LARGEST_BITS - 1),
    Largest = Half + (Half - 1),
    Half = (Half bsr 1) * 2,
    [{raised, system_limit} = outcome(erlang, Op, Arguments)
     || {Op, Arguments} <- [{'+', [Largest, 1]}, {'-', [-Largest, 1]}, {'*', [Half, 2]}, {'*', [Half, Half]},
                            {'bsl', [Half, 1]}, {'bsl', [1, ?LARGEST_BITS]}, {'bnot', [Largest]},
                            {binary_to_integer, [binary:copy(<<"9">>, 1300000)]}]],
    ok.

id(Term) -> binary_to_term(term_to_binary(Term)).

%%% Text

integer_text(N, Base) ->
    Text = integer_to_list(N, Base),
    Binary = integer_to_binary(N, Base),
    Binary = list_to_binary(Text),
    N = list_to_integer(Text, Base),
    N = binary_to_integer(string:lowercase(Binary), Base),
    Binary.

%% Texts this long are put together by OTP's Erlang code.
very_long_text() ->
    N = id(1) bsl 100000 - 1,
    N = binary_to_integer(integer_to_binary(N)),
    {N, "x"} = string:to_integer(integer_to_list(N) ++ "x"),
    ok.

float_text(F) ->
    F = list_to_float(float_to_list(F)),
    F = binary_to_float(float_to_binary(F, [short])),
    [outcome(erlang, float_to_binary, [F, Options])
     || Options <- [[], [short]] ++ [[{scientific, N}] || N <- [0, 1, 16, 249]] ++
                   [[{decimals, N}] || N <- [0, 1, 2, 3, 15, 17, 18, 19, 40, 253]] ++
                   [[compact, {decimals, N}] || N <- [1, 6, 30]]].

reading() ->
    Texts = ["", "+", "-", "0", "-0", "+12", "--1", "12x", " 1", "1_0", "zZ", "@", "[", "`", "{", "/", ":",
             "000000000000000000000000000017", "-123456789012345678901234567890",
             "123456789012345678901234567890x", "1.", ".5", "1e5", "1.5", "1,5", "+1.5", "-0.0", "00.10",
             "1.0e", "1.0e+", "1.0E+5", "1.0e5.3", "1.0 ", "1.0\0x", "1.0e400", "-1.0e400", "1.0e-400",
             "-1.0e-400", "2.4703282292062328e-324", "inf", "0x1.8",
             "9007199254740993.0", "9007199254740993.00000000000000000000001", "1.0e99999999999999999999"],
    Odd = [a, 1, <<1:1>>, [a], [1000], [$1 | a], [$1, a], [$- | a], [$1, $., $0 | a], [$1, $., $0, $e, a]],
    Readers = [{erlang, list_to_integer, []}, {erlang, binary_to_integer, []}, {erlang, list_to_float, []},
               {erlang, binary_to_float, []}, {string, list_to_float, []}, {string, list_to_integer, []},
               {string, to_float, []}, {string, to_integer, []} |
               [{erlang, F, [Base]} || F <- [list_to_integer, binary_to_integer], Base <- [1, 2, 36, 37, a]]],
    Options = [a, [a], [short | a], [{decimals, -1}], [{decimals, 254}], [{decimals, a}], [{digits, 1}],
               [{scientific, -1}], [{scientific, 250}], [{decimals, 300}, short], [short, {decimals, 2}],
               [compact], [{scientific, 3}, compact], [{decimals, 0}, compact]],
    [outcome(M, F, [Text | More])
     || {M, F, More} <- Readers, Text <- Odd ++ Texts ++ [list_to_binary(T) || T <- Texts]] ++
        [outcome(erlang, float_to_list, [F, O]) || F <- [100.0, 100], O <- Options] ++
        [outcome(erlang, F, [N, Base])
         || F <- [integer_to_list, integer_to_binary], N <- [1, 1.0], Base <- [1, 2, 37, a]].

%%% math

math() ->
    Arguments = [a, 0, -0.0, 1, -1, 0.3, -2.5, 10, 1000, 1 bsl 70, 1 bsl 1024],
    Lists = fun(1) -> [[X] || X <- Arguments]; (2) -> [[X, Y] || X <- Arguments, Y <- Arguments] end,
    [roughly(outcome(math, F, List))
     || {F, Arity} <- lists:sort(math:module_info(exports)), Arity > 0, F =/= module_info,
        List <- Lists(Arity)].

%% C libraries differ in the last bit.
roughly(F) when is_float(F) -> float_to_binary(F, [{scientific, 9}]);
roughly(Other) -> Other.
