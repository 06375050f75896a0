%% Operations that have a quick path for small input, on both sides of where it ends.
-module(short_path_tests).
-export([main/1, id/1]).

main(_) ->
    rand:seed(exsss, 3),
    [io:format("~s: ~kw~n", [Name, Test()])
     || {Name, Test} <- [{map_expressions, fun map_expressions/0}, {keys_outlive_code, fun keys_outlive_code/0},
                         {binaries, fun binaries/0}, {equality, fun equality/0}, {appending, fun appending/0},
                         {integer_text, fun integer_text/0}, {words, fun words/0}, {hashes, fun hashes/0}]].

id(Term) -> Term.

-compile({inline, [defaults/0]}).
defaults() -> #{a => 0, z => 0}.

map_expressions() ->
    [X, Y] = ?MODULE:id([1, [two]]),
    Maps = [#{b => X, a => Y}, #{b => {constant, "text"}, a => X, c => 2.5}, #{1.0 => X, 1 => Y, [] => X, ~"k" => Y},
            #{{tuple} => X, a => Y}, #{X => Y, a => X}, (defaults())#{a => X, m => Y}],
    [Map = maps:from_list(maps:to_list(Map)) || Map <- Maps],
    Sized = [begin
                 Module = load(["#{", lists:join(",", [io_lib:format("~b => X", [N]) || N <- lists:seq(Size, 1, -1)]), "}"]),
                 Module:make(x) =:= maps:from_keys(lists:seq(1, Size), x)
             end || Size <- [1, 32, 33]],
    {Maps, Sized}.

keys_outlive_code() ->
    Module = load(~S'#{~"a binary key" => X, other => "a literal"}'),
    Map = Module:make(1),
    [load("#{again => X}") || _ <- [replace, purge]],
    garbage_collect(),
    Map.

load(Expression) ->
    {ok, Tokens, _} = erl_scan:string(unicode:characters_to_list(["make(X) -> ", Expression, "."])),
    {ok, Function} = erl_parse:parse_form(Tokens),
    {ok, Module, Beam} = compile:forms([{attribute, 1, module, made}, {attribute, 1, export, [{make, 1}]}, Function]),
    code:purge(Module),
    {module, Module} = code:load_binary(Module, "made", Beam),
    Module.

%% Each is cut from the middle of a longer one, built by appending, or copied.
binaries() ->
    Lists = [lists:sublist(lists:duplicate(Same, 200) ++ End, 70) || Same <- [0, 1, 6, 7, 8, 15, 16, 63, 64], End <- [[], [0], [255], [1, 2]]],
    Forms = fun(List) ->
        [binary_part(<<(list_to_binary([7 | List]))/binary, (rand:bytes(100))/binary>>, 1, length(List)),
         << <<Byte>> || Byte <- List>>, list_to_binary(List)]
    end,
    All = [{List, Binary} || List <- Lists, Binary <- Forms(List)],
    Maps = [maps:from_list([{Binary, List} || {List, Binary} <- Some]) || Some <- [lists:sublist(All, 75), All]],
    [[{A, B} || {ListA, A} <- All, {ListB, B} <- All, {A < B, A =:= B, A == B} =/= {ListA < ListB, ListA =:= ListB, ListA == ListB}]
     | [length([List || {List, Binary} <- All, maps:get(Binary, Map, none) =:= List]) || Map <- Maps]].

equality() ->
    Wraps = [fun(Inner) -> [Inner] end, fun(Inner) -> [0 | Inner] end, fun(Inner) -> {Inner, 0} end,
             fun(Inner) -> {0, Inner} end, fun(Inner) -> #{key => Inner} end],
    Nest = fun(Wrap, Depth, Leaf) -> lists:foldl(fun(_, Inner) -> Wrap(Inner) end, Leaf, lists:seq(1, Depth)) end,
    Leaves = [{1, 1}, {1, 1.0}, {1, 2}, {1 bsl 70, float(1 bsl 70)}, {0.0, -0.0}, {1.0e300, 1.0e300}, {a, []}, {{}, {}}],
    lists:usort([[{Nest(Wrap, Depth, A) =:= Nest(Wrap, Depth, B), Nest(Wrap, Depth, A) == Nest(Wrap, Depth, B)} || {A, B} <- Leaves]
                 || Wrap <- Wraps, Depth <- [0, 1, 32, 33, 34, 4096, 8192, 8193]]).

appending() ->
    [{lists:seq(1, Size) ++ ?MODULE:id([Size + 1]) =:= lists:seq(1, Size + 1),
      try (lists:seq(1, Size) ++ ?MODULE:id(improper)) ++ [1] catch error:Reason -> Reason end}
     || Size <- [0, 1, 16, 17, 4096, 4097]].

integer_text() ->
    [{list_to_integer(lists:duplicate(Digits, $z), 36), string:to_integer(lists:duplicate(Digits, $9) ++ "x")}
     || Digits <- [1, 11, 12, 13]] ++ [integer_to_binary(?MODULE:id(N)) || N <- [0, -(1 bsl 59), 1 bsl 59]].

words() ->
    [begin
         Bits = ?MODULE:id(<<0:Offset, N:64, N:64/little, (N / 3):64/float-little>>),
         <<_:Offset, Big:64/signed, Little:64/little, Float:64/float-little>> = Bits,
         {Bits, Big, Little, Float}
     end || Offset <- [0, 3], N <- [258, 1 bsl 63 + 258]].

hashes() -> [erlang:phash2(lists:duplicate(Size, {a, Size})) || Size <- [0, 1, 31, 32, 33, 500]].
