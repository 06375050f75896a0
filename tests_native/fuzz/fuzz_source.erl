%% Generates the source of a module. Expressions are made for a type, so that most of them succeed and the compiler
%% infers much, and now and then for a wrong one. A function calls only those before it, and loops count down.
-module(fuzz_source).
-export([module/0]).

-import(fuzz, [pick/1, many/2]).

-define(FUNCTIONS, 14).
-define(INPUTS, 24).
-define(TYPES, [integer, integer, integer, float, boolean, list, tuple, map, bits, record]).

module() ->
    Functions = lists:foldl(fun(Index, Earlier) -> [function(Index, Earlier) | Earlier] end, [], lists:seq(1, ?FUNCTIONS)),
    Inputs = [["{", Name, ", [", commas([["[", commas([input(Type) || Type <- Types]), "]"] || _ <- lists:seq(1, ?INPUTS)]), "]}"]
              || {Name, Types, _, _} <- Functions],
    [~"""
     -module(generated).
     -record(r, {a = 0, b = [], c = 1.0}).
     -record #n{a = 0, b = []}.
     note(Term) -> put(effects, [Term | get(effects)]), Term.
     bounded(Term) when is_integer(Term) -> Term rem (1 bsl 150);
     bounded(Term) -> erlang:external_size(Term) < 2000 orelse throw(large), Term.
     %% OTP's hash of a native record depends on when its atoms were made.
     hash(Term) -> binary:match(term_to_binary(Term), <<"generated">>) =:= nomatch orelse throw(native), erlang:phash2(Term).

     """, [Text || {_, _, _, Text} <- Functions], "inputs() -> [", commas(Inputs), "].\n"].

function(Index, Earlier) ->
    Name = [$f | integer_to_list(Index)],
    Parameters = [{variable(), type()} || _ <- [1 | many(5, fun() -> 1 end)]],
    Returned = type(),
    Scope = #{variables => Parameters, functions => Earlier, depth => 4},
    Head = [Name, "(", commas([Variable || {Variable, _} <- Parameters]), ")"],
    {Name, [Type || {_, Type} <- Parameters], Returned,
     [[[Head, " when ", guard(Scope), " ->\n", expression(Returned, Scope), ";\n"] || rand:uniform(2) =:= 1],
      Head, " ->\n", expression(Returned, Scope), ".\n"]}.

%% OTP's compiler fails on many uses of native records.
type() -> pick([native || rand:uniform(6) =:= 1] ++ ?TYPES).
mostly(Type) -> case rand:uniform(60) of 1 -> type(); _ -> Type end.
variable() -> [$V | integer_to_list(rand:uniform(1 bsl 40))].
commas(Parts) -> lists:join(", ", Parts).

input(Type) -> literal(mostly(Type)).

literal(integer) ->
    Edge = pick([1, 1, -1]) * ((1 bsl pick([0, 7, 8, 16, 27, 31, 32, 53, 58, 59, 60, 63, 64, 128])) + pick([-1, 0, 1])),
    ["(", integer_to_list(pick([Edge, rand:uniform(8) - 2, rand:uniform(8) - 2, rand:uniform(300)])), ")"];
literal(float) -> pick(["0.0", "(-0.0)", "0.5", "1.0", "(-3.25)", "1.0e-40", "3.0e38", "1.0e300", "9007199254740992.0", "7.0"]);
literal(boolean) -> pick(["true", "false"]);
literal(list) -> ["[", commas(many(5, fun() -> literal(integer) end)), "]"];
literal(tuple) -> ["{", commas([pick(["ok", "error", "r"]), literal(integer) | many(2, fun() -> literal(pick([float, list])) end)]), "}"];
literal(map) ->
    Large = [[integer_to_list(Key), " => 1"] || rand:uniform(8) =:= 1, Key <- lists:seq(1, 33)],
    ["#{", commas(["a => 1" | Large] ++ many(4, fun() -> [key(), " => ", literal(integer)] end)), "}"];
literal(bits) -> pick(["<<>>", "<<5:3>>", "<<1, 2, 3, 4, 5, 6, 7, 8, 250, 251>>", "<<\"ab\", 229/utf8, 128512/utf8>>", "<<-77:560>>", "<<1.5/float, 3:5>>"]);
literal(record) -> ["#r{a = ", literal(integer), "}"];
literal(native) -> ["#n{a = ", literal(integer), "}"].

key() -> pick(["a", "a", "b", "1", "1.0", "{k, 1}", "<<\"k\">>", "18446744073709551616"]).

leaf(Type, #{variables := Variables}) ->
    Fitting = [Variable || {Variable, Its} <- Variables, Its =:= Type],
    pick([literal(Type) | Fitting ++ Fitting]).

expression(Type, #{depth := 0} = Scope) ->
    leaf(mostly(Type), Scope);
expression(Type, #{depth := Depth} = Scope) ->
    Inner = Scope#{depth := Depth - 1},
    Part = fun(Wanted) -> expression(Wanted, Scope#{depth := rand:uniform(Depth) - 1}) end,
    ["(", case rand:uniform(5) of
              Choice when Choice =< 2 -> control(Type, Part, Inner);
              _ -> operation(Type, Part, Inner)
          end, ")\n"].

with(Bound, #{variables := Variables} = Scope) -> Scope#{variables := Bound ++ Variables}.

control(Type, Part, #{functions := Functions} = Scope) ->
    [V, W, Loop] = [variable(), variable(), variable()],
    Other = type(),
    Body = fun(Bound) -> expression(Type, with(Bound, Scope)) end,
    Clause = fun() ->
        {Pattern, Bound} = pattern(Other),
        [Pattern, [[" when ", guard(with(Bound, Scope))] || rand:uniform(3) =:= 1], " -> ", Body(Bound), "; "]
    end,
    Callable = [{Name, Types} || {Name, Types, Returned, _} <- Functions, Returned =:= Type],
    case rand:uniform(16) of
        1 -> ["if ", guard(Scope), " -> ", Body([]), "; true -> ", Part(Type), " end"];
        2 -> ["begin ", V, " = ", Part(Other), ", ", W, " = ", Part(Type), ", ", Body([{V, Other}, {W, Type}]), " end"];
        3 -> ["try ", Body([]), " catch ", pick(["_", "error", "throw"]), ":", V, " -> note(", V, "), ", Part(Type), " end"];
        4 -> ["try ", Part(Other), " of ", Clause(), "_ -> ", Part(Type), " after note(", Part(type()), ") end"];
        5 -> ["case catch ", Part(Other), " of {'EXIT', _} -> ", Part(Type), "; ", V, " -> ", Body([{V, Other}]), " end"];
        6 -> ["case ", Part(boolean), " of true -> ", Body([]), "; false -> ",
              pick([Part(Type), Part(Type), [pick(["throw(", "exit(", "error("]), Part(Other), ")"]]), " end"];
        7 -> ["begin self() ! {generated, ", Part(Other), "}, receive {generated, ", V, "} when ", guard(with([{V, Other}], Scope)),
              " -> ", Body([{V, Other}]), " after 0 -> ", Part(Type), " end end"];
        8 -> Again = [Loop, "(", V, " - 1, "],
             Bound = [{V, integer}, {W, Type}],
             ["(fun ", Loop, "(0, ", W, ") -> ", W, "; ", Loop, "(", V, ", ", W, ") -> ",
              pick([[Again, "bounded(", Body(Bound), "))"],
                    [Loop, "_ = ", Again, W, "), bounded(", Body([{[Loop, "_"], Type} | Bound]), ")"]]),
              " end)(", integer_to_list(rand:uniform(4)), ", ", Part(Type), ")"];
        9 -> ["lists:foldl(fun(", V, ", ", W, ") -> bounded(", Body([{V, integer}, {W, Type}]), ") end, ", Part(Type), ", ", Part(list), ")"];
        10 -> {Pattern, Bound} = pattern(Other),
              ["maybe ", Pattern, " ?= ", Part(Other), ", ", Body(Bound), " else _ -> ", Part(Type), " end"];
        11 -> ["note(", Body([]), ")"];
        Choice when Choice < 14, Callable =/= [] ->
            {Name, Types} = pick(Callable),
            ["bounded(", pick(["", "generated:", "(note(generated)):"]), Name, "(", commas(lists:map(Part, Types)), "))"];
        _ -> ["case ", Part(Other), " of ", Clause(), many(3, Clause), "_ -> ", Part(Type), " end"]
    end.

operation(integer, Part, _) ->
    case rand:uniform(14) of
        1 -> [Part(integer), pick([" bsl ", " bsr "]), pick([["(", Part(integer), " rem 70)"], integer_to_list(rand:uniform(65))])];
        2 -> [pick(["abs(", "-(", "bnot(", "16#FFFFFFFF band (", "255 band ("]), Part(integer), ")"];
        3 -> [pick(["trunc(", "round(", "floor(", "ceil("]), Part(float), ")"];
        4 -> {Call, Type} = pick([{"length(", list}, {"hd(", list}, {"tuple_size(", tuple}, {"element(2, ", tuple}, {"map_size(", map},
                                  {"map_get(a, ", map}, {"bit_size(", bits}, {"byte_size(", bits}, {"hash(", pick([list, bits, float])}]),
             [Call, Part(Type), ")"];
        5 -> pick([["(", Part(record), ")#r.a"], ["(", Part(native), ")#n.a"]]);
        6 -> [pick(["min(", "max("]), Part(integer), ", ", Part(integer), ")"];
        7 -> [Part(integer), pick([" div ", " rem "]), pick([Part(integer), "2", "10", "(-8)", "1000003"])];
        _ -> [Part(integer), pick([" + ", " + ", " - ", " - ", " * ", " band ", " bor ", " bxor "]), Part(integer)]
    end;
operation(float, Part, _) ->
    case rand:uniform(6) of
        1 -> pick([["float(", Part(integer), ")"], ["(", Part(record), ")#r.c"]]);
        2 -> [pick(["-(", "abs(", "math:sqrt(", "math:floor("]), Part(float), ")"];
        _ -> [Part(float), pick([" + ", " - ", " * ", " / "]), Part(pick([float, float, integer]))]
    end;
operation(boolean, Part, Scope) ->
    Type = type(),
    case rand:uniform(5) of
        1 -> [Part(boolean), pick([" andalso ", " orelse ", " and ", " xor ", " or not "]), Part(boolean)];
        2 -> test(Scope);
        _ -> [Part(Type), relation(), Part(pick([Type, Type, float, type()]))]
    end;
operation(list, Part, Scope) ->
    [V, W] = [variable(), variable()],
    Item = fun(Bound) -> expression(integer, with([{Name, integer} || Name <- Bound], Scope)) end,
    case rand:uniform(7) of
        1 -> [Part(list), pick([" ++ ", " -- "]), Part(list)];
        2 -> [pick(["tl(", "lists:reverse(", "lists:sort("]), Part(list), ")"];
        3 -> ["[", Item([V]), " || ", V, " <- ", Part(list), ", ", guard(with([{V, integer}], Scope)), "]"];
        4 -> ["[", Item([V]), " || <<", V, ":", pick(["64", "72", "57"]), flags(), ">> <= ", Part(bits), "]"];
        5 -> ["[", Item([V, W]), " || ", V, " <- ", leaf(list, Scope), pick([", ", ", ", " && "]), W, " <:- ", leaf(list, Scope), "]"];
        _ -> ["[", Part(integer), ", ", Part(integer), " | ", Part(list), "]"]
    end;
operation(tuple, Part, _) ->
    case rand:uniform(4) of
        1 -> ["setelement(", pick(["2", "3", ["1 + (1 band ", Part(integer), ")"]]), ", ", Part(tuple), ", ", Part(integer), ")"];
        _ -> ["{", commas([pick(["ok", "error"]), Part(integer) | many(2, fun() -> Part(type()) end)]), "}"]
    end;
operation(map, Part, Scope) ->
    V = variable(),
    case rand:uniform(5) of
        1 -> ["#{a => ", Part(integer), ", ", Part(type()), " => 2}"];
        2 -> ["#{", V, " => ", expression(integer, with([{V, integer}], Scope)), " || ", V, " <- ", Part(list), "}"];
        3 -> ["maps:remove(", key(), ", ", Part(map), ")"];
        _ -> ["(", Part(map), ")#{", commas([["a := ", Part(integer)] | many(2, fun() -> [key(), " => ", Part(integer)] end)]), "}"]
    end;
operation(bits, Part, Scope) ->
    V = variable(),
    Segment = fun() ->
        case rand:uniform(8) of
            1 -> ["(", Part(bits), ")", pick(["/bits", "/bits", "/binary", ":3/bits"])];
            2 -> ["(", Part(float), ")", pick(["/float", ":32/float-little", ":16/float"])];
            3 -> ["(", Part(integer), " band 16#1FFFF)", pick(["/utf8", "/utf16", "/utf32-little"])];
            4 -> ["(", Part(integer), "):(", Part(integer), " band 127)", flags()];
            5 -> "\"ab\"";
            _ -> ["(", Part(integer), "):", width(), flags()]
        end
    end,
    case rand:uniform(4) of
        1 -> ["<<<<(", expression(integer, with([{V, integer}], Scope)), "):", width(), ">> || ", V, " <- ", Part(list), ">>"];
        2 -> ["<<(", Part(bits), ")/bits, ", Segment(), ">>"];
        _ -> ["<<", commas([Segment() | many(3, Segment)]), ">>"]
    end;
operation(record, Part, _) ->
    [pick(["", ["(", Part(record), ")"]]), "#r{a = ", Part(integer), pick(["", [", b = ", Part(list)], [", c = ", Part(float)]]), "}"];
operation(native, Part, _) ->
    [pick(["", ["(", Part(native), ")"]]), "#n{a = ", Part(integer), pick(["", [", b = ", Part(list)]]), "}"].

width() -> integer_to_list(pick([1, 3, 7, 8, 8, 9, 16, 24, 31, 32, 40, 56, 57, 58, 60, 64, 72])).
flags() -> pick(["", "", "/signed", "/little", "/little-signed"]).
relation() -> pick([" < ", " >= ", " > ", " =< ", " == ", " /= ", " =:= ", " =/= "]).

%% Gives the variables that it binds too.
pattern(Type) ->
    [V, W, X] = [variable(), variable(), variable()],
    [I, J] = [{V, integer}, {W, integer}],
    pick([{V, [{V, Type}]} |
          case Type of
              list -> [{"[]", []}, {["[", V, " | ", W, "]"], [I, {W, list}]}, {["[", V, ", ", W, "]"], [I, J]}, {["[", V, ", ", V, " | _]"], [I]}];
              tuple -> [{["{ok, ", V, "}"], [I]}, {["{error, ", V, ", _}"], [I]}, {["{_, ", V, ", _, _}"], [I]}];
              map -> [{["#{", key(), " := ", V, "}"], [I]}, {["#{a := ", V, ", ", key(), " := ", W, "}"], [I, J]}];
              record -> [{["#r{a = ", V, ", b = ", W, ", c = ", X, "}"], [I, {W, list}, {X, float}]}, {"#r{a = 0}", []}];
              native -> [{["#n{a = ", V, ", b = ", W, "}"], [I, {W, list}]}, {"#n{a = 0}", []}];
              bits -> [{["<<", Front, ", ", X, pick(["/bits", "/bits", "/binary"]), ">>"], [{X, bits} | Bound]}
                       || {Front, Bound} <- [{[V, ":", width(), flags(), ", ", W, ":", width(), flags()], [I, J]},
                                             {[V, ":3, ", W, ":", V, flags()], [I, J]},
                                             {[V, pick(["/utf8", "/utf16", "/utf32"])], [I]},
                                             {[V, pick(["/float", ":32/float", ":16/float-little"])], [{V, float}]},
                                             {[pick(["\"ab\"", "1, 2", "5:3", "_:9"]), ", ", V, ":2/binary"], [{V, bits}]}]];
              _ -> [{literal(Type), []} || _ <- lists:seq(1, 6)]
          end]).

guard(Scope) -> [test(Scope), [[pick([", ", " andalso ", " orelse "]), test(Scope)] || rand:uniform(2) =:= 1]].

test(#{variables := Variables} = Scope) ->
    {Variable, Type} = pick(Variables),
    Leaf = fun(Wanted) -> leaf(Wanted, Scope) end,
    {Measure, Measured} = pick([{"length(", list}, {"hd(", list}, {"element(2, ", tuple}, {"map_get(a, ", map}, {"bit_size(", bits}]),
    pick([[Variable, relation(), Leaf(case Type of native -> record; _ -> Type end)],
          [Leaf(integer), relation(), Leaf(pick([integer, float]))],
          [Measure, Leaf(Measured), ")", relation(), Leaf(integer)],
          [Leaf(integer), pick([" + ", " * ", " band ", " div "]), Leaf(integer), relation(), Leaf(integer)],
          ["is_integer(", Leaf(integer), ", ", literal(integer), ", ", literal(integer), ")"],
          ["is_map_key(", key(), ", ", Leaf(map), ")"],
          ["is_", pick(["integer", "float", "number", "atom", "list", "tuple", "map", "binary", "bitstring", "boolean"]), "(", Variable, ")"]]).
