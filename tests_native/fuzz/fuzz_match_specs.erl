%% A match specification and the terms to try it on. A table, which looks only where the keys in the heads can be,
%% must select just what the specification does of all its objects.
-module(fuzz_match_specs).
-export([seeds/0, run/1]).

run(Input) ->
    [Spec | Subjects] = fuzz_terms:decode(Input) ++ [{}],
    Tests = [outcome(fun() -> erlang:match_spec_test(Subject, Spec, Dialect) end)
             || Subject <- Subjects, Dialect <- [table, trace]],
    Objects = [Subject || Subject <- Subjects, tuple_size(Subject) > 0],
    Selected = [in_table(Type, Spec, Objects) || Type <- [set, ordered_set, duplicate_bag]],
    has_huge_variable(Input) orelse {[verdict(Test) || Test <- Tests], Selected}.

%% OTP lets its number overflow, so the outcome is not compared.
has_huge_variable(<<$$, Rest/binary>>) -> digits(Rest) >= 10 orelse has_huge_variable(Rest);
has_huge_variable(<<_, Rest/binary>>) -> has_huge_variable(Rest);
has_huge_variable(<<>>) -> false.

digits(<<Digit, Rest/binary>>) when Digit >= $0, Digit =< $9 -> 1 + digits(Rest);
digits(_) -> 0.

%% An error's text shows terms as each runtime prints them.
verdict({error, _}) -> error;
verdict(Other) -> Other.

in_table(Type, Spec, Objects) ->
    Table = ets:new(fuzzed, [Type]),
    ets:insert(Table, Objects),
    Outcome = case outcome(fun() -> ets:match_spec_compile(Spec) end) of
                  badarg -> outcome(fun() -> ets:select(Table, Spec) end);
                  Compiled -> select(Table, Spec, counts(ets:match_spec_run(ets:tab2list(Table), Compiled)))
              end,
    ets:delete(Table),
    Outcome.

select(Table, Spec, Expected) ->
    Expected = counts(ets:select(Table, Spec)),
    Expected = counts(portions(ets:select_reverse(Table, Spec, 2))),
    Count = maps:get(true, Expected, 0),
    Count = ets:select_count(Table, Spec),
    {Expected, outcome(fun() -> ets:select_replace(Table, Spec) end), ets:select_delete(Table, Spec)}.

portions('$end_of_table') -> [];
portions({Results, Continuation}) -> Results ++ portions(ets:select_reverse(Continuation)).

counts(Results) -> #{Result => length(Copies) || Result := Copies <- maps:groups_from_list(fun(R) -> R end, Results)}.

outcome(Call) -> try Call() catch error:Reason when Reason =:= badarg; Reason =:= system_limit -> Reason end.

seeds() -> [seed() || _ <- lists:seq(1, 150)].

seed() ->
    Objects = [{fuzz_terms:random(1), fuzz_terms:random(2)} || _ <- lists:seq(1, 3)],
    Clause = fun() ->
        {Key, Value} = fuzz:pick(Objects),
        {fuzz:pick([{pattern(Key), '$1'}, {'$1', pattern(Value)}, ['$1', '_']]),
         fuzz:many(1, fun() -> expression(2) end), [expression(3)]}
    end,
    fuzz_terms:encode([[Clause() | fuzz:many(1, Clause)], [1, 2] | Objects]).

pattern([Head | Tail]) -> [pattern(Head) | pattern(Tail)];
pattern(Tuple) when is_tuple(Tuple) -> list_to_tuple([pattern(Element) || Element <- tuple_to_list(Tuple)]);
pattern(#{} = Map) -> #{Key => pattern(Value) || Key := Value <- Map};
pattern(Leaf) -> fuzz:pick([Leaf, Leaf, '_', '$2']).

expression(0) ->
    fuzz:pick(['$1', '$1', '$_', '$$', 1, true, {const, fuzz_terms:random(1)}]);
expression(Depth) ->
    Parts = fun(Count) -> [expression(rand:uniform(Depth) - 1) || _ <- lists:seq(1, Count)] end,
    Calls = [{Name, Arity} || {Name, Arity} <- erlang:module_info(exports), Name =/= self, Name =/= node,
                              erl_internal:guard_bif(Name, Arity) orelse erl_internal:arith_op(Name, Arity) orelse
                                  erl_internal:comp_op(Name, Arity) orelse erl_internal:bool_op(Name, Arity)],
    {Name, Arity} = fuzz:pick([{'andalso', 3}, {'orelse', 2}, {message, 1}, {return_trace, 0}, {caller, 0} | Calls]),
    Call = list_to_tuple([Name | Parts(Arity)]),
    fuzz:pick([Call, Call, Call, {list_to_tuple(Parts(2))}, Parts(2), #{expression(0) => expression(0)}]).
