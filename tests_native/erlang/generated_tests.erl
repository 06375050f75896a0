%% Generates functions from a seed, compiles them, and runs each until it is hot. Every result must be what
%% erl_eval gives for the same expression, and the digest of them all what OTP gives.
%% Arguments, for a longer search: the first seed and the number of seeds.
-module(generated_tests).
-export([main/1]).

-define(FUNCTIONS, 24).
-define(INPUTS, 40).
%% With ?INPUTS, more calls than make a function hot.
-define(ROUNDS, 30).

main([]) ->
    main(["1", "1"]);
main([First, Count]) ->
    Seeds = lists:seq(list_to_integer(First), list_to_integer(First) + list_to_integer(Count) - 1),
    [io:format("seed ~w: ~w~n", [Seed, erlang:phash2(check(Seed))]) || Seed <- Seeds],
    ok.

check(Seed) ->
    rand:seed(exsss, Seed),
    Bodies = [{list_to_atom([$f | integer_to_list(N)]), text(body())} || N <- lists:seq(1, ?FUNCTIONS)],
    Forms = [form(Text) || Text <- ["-module(generated)." | [[atom_to_list(Name), "(A, B) -> ", Body, "."] || {Name, Body} <- Bodies]]],
    {ok, Module, Beam} = compile:forms(Forms, [export_all, return_errors]),
    code:purge(Module),
    {module, Module} = code:load_binary(Module, "generated", Beam),
    Inputs = [{input(), input()} || _ <- lists:seq(1, ?INPUTS)],
    [compare(fun Module:Name/2, Body, Inputs) || {Name, Body} <- Bodies].

compare(Compiled, Body, Inputs) ->
    {ok, Expressions} = erl_parse:parse_exprs(tokens(["fun(A, B) -> ", Body, " end."])),
    {value, Evaluated, _} = erl_eval:exprs(Expressions, []),
    Expected = [outcome(Evaluated, Input) || Input <- Inputs],
    [case outcome(Compiled, Input) of
         Result -> ok;
         Other -> error({mismatch, Body, Input, Result, Other})
     end || _ <- lists:seq(1, ?ROUNDS), Input <- Inputs && Result <- Expected],
    Expected.

%% The compiler may reorder operations that fail, so only the fact of an error counts.
outcome(Fun, {A, B}) -> try Fun(A, B) catch error:_ -> error end.

text(Parts) -> lists:flatten(Parts).
tokens(Parts) -> element(2, erl_scan:string(text(Parts))).
form(Parts) -> {ok, Form} = erl_parse:parse_form(tokens(Parts)), Form.

pick(Choices) -> lists:nth(rand:uniform(length(Choices)), Choices).

edge() -> pick([1, 1, -1]) * ((1 bsl pick([0, 3, 8, 16, 28, 31, 32, 57, 58, 59, 60, 63, 64])) + pick([-1, 0, 1])).

input() ->
    case rand:uniform(12) of
        1 -> pick([0.5, -3.0, 1.0e40, 0.0]);
        2 -> pick([ok, [], {1, 2}, <<1, 2, 3>>]);
        N when N < 7 -> rand:uniform(200) - 50;
        _ -> edge()
    end.

body() -> expression(5, ["A", "B"]).

literal(Integer) -> ["(", integer_to_list(Integer), ")"].

expression(0, Variables) ->
    pick([pick(Variables), pick(Variables), literal(edge()), literal(rand:uniform(20))]);
expression(Depth, Variables) ->
    Part = fun() -> expression(rand:uniform(Depth) - 1, Variables) end,
    Next = fun(More) -> expression(Depth - 1, More ++ Variables) end,
    Width = fun() -> integer_to_list(pick([1, 3, 7, 8, 9, 16, 24, 31, 32, 40, 56, 57, 58, 60, 64, 72])) end,
    Flags = fun() -> pick(["", "/signed", "/little", "/little-signed"]) end,
    [V, W] = [[$V | integer_to_list(rand:uniform(1 bsl 30))] || _ <- [1, 2]],
    ["(",
     case rand:uniform(16) of
         1 -> [Next([]), " band ", literal((1 bsl pick([4, 8, 31, 32, 58, 59, 64])) - 1)];
         2 -> [Next([]), pick([" bsl ", " bsr "]), pick([literal(rand:uniform(66) - 2), ["(", Part(), " band 63)"]])];
         3 -> [Next([]), pick([" rem ", " div "]), literal(edge())];
         4 -> ["if ", guard(Variables), " -> ", Next([]), "; true -> ", Part(), " end"];
         5 -> ["case ", Part(), " of 0 -> 1; 1 -> 7; 2 -> -1; 3 -> 9; 5 -> 4; ", V, " when ", guard([V | Variables]), " -> ",
               Next([V]), "; _ -> ", Part(), " end"];
         6 -> ["try ", Next([]), " catch error:_ -> ", Part(), " end"];
         7 -> ["case <<", Part(), ":", Width(), Flags(), ", ", Part(), ":160", Flags(), ">> of <<", V, ":", Width(), Flags(),
               ", ", W, ":", Width(), Flags(), ", _/bits>> -> ", Next([V, W]), " end"];
         8 -> ["case (#{a => ", Part(), ", ", Part(), " => 2})#{a := ", Part(), "} of #{a := ", V, ", 1 := ", W, "} -> ",
               V, " - ", W, "; #{a := ", V, "} -> ", Next([V]), " end"];
         9 -> ["element((", Part(), " band 3) + 1, {", Next([]), ", 2, ", Part(), ", 4})"];
         10 -> ["lists:sum([", Next([V]), " || ", V, " <- [", Part(), ", ", Part(), "]])"];
         11 -> [pick(["min(", "max("]), Next([]), ", ", Part(), ")"];
         12 -> [pick(["abs(", "-(", "bnot(", "trunc(0.5 * "]), Next([]), ")"];
         _ -> [Next([]), pick([" + ", " - ", " * ", " + ", " - ", " * ", " bor ", " bxor ", " band ", " rem "]), Part()]
     end,
     ")"].

guard(Variables) ->
    Leaf = fun() -> expression(0, Variables) end,
    Variable = pick(Variables),
    pick([[Leaf(), pick([" < ", " >= ", " == ", " =:= ", " /= ", " =< "]), Leaf()],
          [pick(["is_integer(", "is_float(", "is_number(", "is_atom("]), Variable, ")"],
          ["is_integer(", Variable, "), ", Variable, " >= ", literal(-abs(edge())), ", ", Variable, " < ", literal(abs(edge()))],
          [Leaf(), pick([" + ", " * ", " band "]), Leaf(), " > 0"]]).
