%% Splits a module into the outline and the filling that wasm_glue/web/assets/outlines.hpp describes.
-module(module_outline).
-export([split/2, called_without/2]).
-export_type([functions/0]).
-import(compact_coding, [read/1, compact/2, number/1]).

-include("compact_coding.hrl").

-type functions() :: #{{module(), NameAndArity :: binary()} => true}.
-type instruction() :: beam_columns:instruction().

-spec split(binary(), Kept :: functions()) -> {Outline :: binary(), Filling :: binary()}.
split(Beam, Kept) ->
    {ok, {Module, [{atoms, Atoms}]}} = beam_lib:chunks(Beam, [atoms]),
    {ok, Module, Chunks} = beam_lib:all_chunks(Beam),
    #{"Code" := <<Header:20/binary, Code/binary>>, "Seal" := <<Md5:16/binary, _/binary>>} = maps:from_list(Chunks),
    IsKept = fun(Function) -> is_map_key({Module, name(Function, Atoms)}, Kept) orelse is_needed_to_load(Function) end,
    Functions = [{IsKept(Function), Function} || Function <- functions(beam_columns:split_code(Code), [])],
    Left = [case IsWhole of true -> Function; false -> head(Function) end || {IsWhole, Function} <- Functions],
    End = <<(beam_opcodes:opcode(int_code_end, 0))>>,
    Thin = fun({"Code", _}) -> [{"Code", iolist_to_binary([Header, lists:map(fun code/1, Left), End])}];
              ({"Line", Lines}) -> [{"Line", thin_lines(Lines, lists:append(Left))}];
              ({"Seal", _}) -> [];
              (Chunk) -> [Chunk]
           end,
    Unsealed = lists:flatmap(Thin, Chunks),
    {ok, <<_:12/binary, Body/binary>>} = beam_lib:build_module(Unsealed),
    {ok, Outline} = beam_lib:build_module(Unsealed ++ [{"Seal", <<Md5/binary, (erlang:crc32(Body)):32>>}]),
    Absent = iolist_to_binary([Header | [code(Function) || {false, Function} <- Functions]]),
    Cuts = iolist_to_binary(cuts(Functions, {0, byte_size(Header), byte_size(Header)})),
    {ok, Filling} = beam_lib:build_module([{"Code", Absent}, {"Cuts", Cuts}
                                           | [Chunk || {Id, _} = Chunk <- Chunks, Id =:= "Line" orelse Id =:= "Seal"]]),
    {Outline, Filling}.

-spec functions([instruction()], Reversed :: [instruction()]) -> [[instruction()]].
functions([{int_code_end, _}], Function) ->
    [lists:reverse(Function)];
functions([{label, _}, {func_info, _} | _] = Code, [_ | _] = Function) ->
    [lists:reverse(Function) | functions(Code, [])];
functions([{label, _}, {line, _}, {func_info, _} | _] = Code, [_ | _] = Function) ->
    [lists:reverse(Function) | functions(Code, [])];
functions([Instruction | Code], Function) ->
    functions(Code, [Instruction | Function]).

-spec code([instruction()]) -> iodata().
code(Instructions) -> [Bytes || {_, Bytes} <- Instructions].

%% A label, func_info and the label of the entry.
-spec head([instruction()]) -> [instruction()].
head([Label, {line, _} | Rest]) -> head([Label | Rest]);
head(Function) -> lists:sublist(Function, 3).

-spec name([instruction()], [{pos_integer(), atom()}]) -> binary().
name(Function, Atoms) ->
    {func_info, <<_, Operands/binary>>} = lists:keyfind(func_info, 1, Function),
    {?TAG_A, _Module, AtName} = read(Operands),
    {?TAG_A, Index, AtArity} = read(AtName),
    {?TAG_U, Arity, <<>>} = read(AtArity),
    {Index, Name} = lists:keyfind(Index, 1, Atoms),
    name_and_arity(Name, Arity).

-spec name_and_arity(atom(), arity()) -> binary().
name_and_arity(Name, Arity) -> <<(atom_to_binary(Name))/binary, "/", (integer_to_binary(Arity))/binary>>.

%% What the exports of a module lead to, without those of the given names.
-spec called_without([string()], binary()) -> functions().
called_without(Seldom, Beam) ->
    {beam_file, Module, Exports, _, _, Functions} = beam_disasm:file(Beam),
    Callees = #{{Name, Arity} => [{Callee, Count} || Instruction <- Code, is_tuple(Instruction),
                                                     {Owner, Callee, Count} <- tuple_to_list(Instruction), Owner =:= Module]
                || {function, Name, Arity, _, Code} <- Functions},
    Roots = [{Name, Arity} || {Name, Arity, _} <- Exports, not lists:member(atom_to_list(Name), Seldom)],
    #{{Module, name_and_arity(Name, Arity)} => true || {Name, Arity} <- reachable(Roots, Callees)}.

-spec reachable([Node], #{Node => [Node]}) -> [Node].
reachable([Node | Nodes], Edges) ->
    case maps:take(Node, Edges) of
        {Next, Left} -> [Node | reachable(Next ++ Nodes, Left)];
        error -> reachable(Nodes, Edges)
    end;
reachable([], _Edges) ->
    [].

%% Loading looks for these marks, and makes literals of the integers that are not small.
-spec is_needed_to_load([instruction()]) -> boolean().
is_needed_to_load(Function) ->
    lists:any(fun({Name, <<_, Operands/binary>>}) ->
                  Name =:= on_load orelse Name =:= nif_start orelse has_big_integer(Operands)
              end, Function).

-spec has_big_integer(binary()) -> boolean().
has_big_integer(<<>>) ->
    false;
has_big_integer(Operands) ->
    {_, Value, Rest} = read(Operands),
    abs(Value) >= 1 bsl 59 orelse has_big_integer(Rest).

-spec cuts([{boolean(), [instruction()]}], {Keep :: N, Drop :: N, Insert :: N}) -> iodata() when N :: non_neg_integer().
cuts([{false, Function} | Rest], {Keep, Drop, Insert}) ->
    cuts(Rest, {Keep, Drop + iolist_size(code(head(Function))), Insert + iolist_size(code(Function))});
cuts([{true, Function} | Rest], {Keep, 0, 0}) ->
    cuts(Rest, {Keep + iolist_size(code(Function)), 0, 0});
cuts([], {Keep, 0, 0}) ->
    %% With int_code_end.
    lists:map(fun compact_coding:number/1, [Keep + 1, 0, 0]);
cuts(Functions, Cut) ->
    [lists:map(fun compact_coding:number/1, tuple_to_list(Cut)) | cuts(Functions, {0, 0, 0})].

%% A line that none of the instructions names becomes the same as the one before it, which costs next to nothing.
-spec thin_lines(binary(), [instruction()]) -> binary().
thin_lines(<<_:12/binary, Count:32, _/binary>> = Chunk, Instructions) ->
    <<Header:20/binary, Items/binary>> = Chunk,
    Used = #{element(2, read(Operand)) => true || {line, <<_, Operand/binary>>} <- Instructions},
    iolist_to_binary([Header | thin_lines(Items, 1, Count, Used, 0)]).

-spec thin_lines(binary(), pos_integer(), non_neg_integer(), #{integer() => true}, non_neg_integer()) -> iodata().
thin_lines(Names, Index, Count, _Used, _Last) when Index > Count ->
    [Names];
thin_lines(Items, Index, Count, Used, Last) ->
    case read(Items) of
        {?TAG_A, File, Rest} -> [compact(?TAG_A, File) | thin_lines(Rest, Index, Count, Used, Last)];
        {?TAG_I, Line, Rest} ->
            Left = if is_map_key(Index, Used) -> Line; true -> Last end,
            [compact(?TAG_I, Left) | thin_lines(Rest, Index + 1, Count, Used, Left)]
    end.
