%% Match specifications, apart from tables.
-module(match_spec_tests).
-export([main/1]).

main(_) ->
    heads(),
    bodies(),
    guards(),
    refusals(),
    compiled(),
    tracing(),
    io:put_chars("match specifications ok\n").

run(Subject, Spec) ->
    {ok, Result, [], []} = erlang:match_spec_test(Subject, Spec, table),
    Result.

heads() ->
    Cases = [
        {[b, a], {a, b}, {'$10', '$2'}},
        {[{a}], {a}, '$0'},
        {false, {a, b}, {'$1', '$1'}},
        {[[1]], {[1], [1]}, {'$1', '$1'}},
        {false, {1.0}, {1}},
        {false, {a, b}, {'_'}},
        {[1, [3]], {[1, 2, 3]}, {['$1', 2 | '$2']}},
        {false, {a}, {'$01'}},
        {[2], {#{a => 1, {b} => [2]}}, {#{{b} => ['$1']}}},
        {false, {#{a => 1}}, {#{b => '_'}}},
        {[], {<<1:800>>, 1 bsl 70}, {<<1:800>>, 1 bsl 70}}
    ],
    [{Head, Expected} = {Head, run(Subject, [{Head, [], ['$$']}])} || {Expected, Subject, Head} <- Cases].

bodies() ->
    Subject = {7, "text", <<"binary">>},
    Cases = [
        {Subject, '$_'}, {'_', '_'}, {{}, {{}}}, {{'$1'}, {const, {'$1'}}},
        {{7, [8 | "text"]}, {{'$1', [{'+', '$1', 1} | '$2']}}},
        {#{7 => "ext", {} => 1.5}, #{'$1' => {tl, '$2'}, {{}} => 1.5}},
        {<<"in">>, {binary_part, '$3', 1, 2}}, {7 bsl 70, {'bsl', '$1', 70}},
        {"text", {max, '$1', {element, 2, '$_'}}}, {self(), {self}}, {node(), {node}},
        {{'EXIT', true}, {{{hd, '$1'}, {is_atom, {map_get, a, #{}}}}}},
        {true, {'and', true}}, {false, {'and', true, true, false}}, {'EXIT', {'or', true, 1}},
        {"text", {'andalso', true, {'orelse', false, true}, '$2'}}, {false, {'andalso', false, {hd, 1}}},
        {'EXIT', {'orelse', 1, true}}, {[true, 7], [{'orelse', false, true, 1}, {'orelse', '$1'}]}
    ],
    [{Body, Expected} = {Body, run(Subject, [{{'$1', '$2', '$3'}, [], [ignored, Body]}])} || {Expected, Body} <- Cases].

guards() ->
    Spec = [
        {{'$1'}, [{'>', {length, '$1'}, 1}], [long]},
        {{'$1'}, [{is_integer, '$1'}, {'orelse', {'<', '$1', 0}, {'==', {'rem', '$1', 2}, 0}}], [chosen]},
        {{'$1'}, [{is_record, '$1', point, 3}], [point]},
        {{'$1'}, [{'andalso', '$1', '$1'}], [truth]},
        {'_', [], [other]}
    ],
    [long, other, chosen, chosen, other, point, truth] =
        [run({Term}, Spec) || Term <- ["ab", "a", -1, 2, 3, {point, 1, 2}, true]].

refusals() ->
    Cases = [
        {"Match programs are not in a list.", []},
        {"Match programs are not in a proper list.", [a | b]},
        {"Match program part is not a tuple of arity 3.", [{a, b}]},
        {"Match expression is not a list.", [{'_', bad, [1]}]},
        {"Body clause does not return anything.", [{'_', [], []}]},
        {"Variable $2 is unbound.", [{'$2', [], [1]}, {'$1', [], ['$2']}]},
        {"Variable found in map key.", [{#{'$1' => 1}, [], [1]}]},
        {"Function spawn/1 does_not_exist.", [{'_', [], [{spawn, 1}]}]},
        {"Special form 'message' used in wrong dialect.", [{'_', [], [{message, 1}]}]},
        {"Special form 'and' called without arguments in {and}.", [{'_', [], [{'and'}]}]},
        {"{1,2} is neither a function call, nor a tuple (tuples are written {{ ... }}).", [{'_', [], [{1, 2}]}]}
    ],
    [{error, [{error, Text}]} = erlang:match_spec_test({}, Spec, table) || {Text, Spec} <- Cases],
    [badarg = try ets:match_spec_compile(Spec) catch error:Reason -> Reason end || {_, Spec} <- Cases].

tracing() ->
    Test = fun(Head, Guards, Body) -> erlang:match_spec_test([a], [{Head, Guards, Body}], trace) end,
    {ok, true, [], []} = Test('_', [], []),
    {ok, false, [], []} = Test([b], [], [{return_trace}]),
    {ok, false, [], []} = Test('_', [{is_seq_trace}], []),
    {ok, {a, [a], undefined}, [], []} = Test({'$1'}, [], [{message, {{'$1', '$_', {caller}}}}, ignored]),
    {ok, a, [], []} = Test(['$1' | '_'], [], [{message, '$1'}]),
    {ok, false, [], []} = Test([a, '_' | '_'], [], []),
    {ok, [a, b], [], []} = erlang:match_spec_test([a, b], [{[a | '_'], [], [{message, '$_'}]}], trace),
    {ok, 'EXIT', [], []} = Test(['$1'], [], [{message, first}, {message, {hd, '$1'}}]),
    {ok, true, [return_trace, exception_trace], []} = Test('_', [], [{exception_trace}, {return_trace}]),
    {ok, 0, [], []} = Test('_', [{'==', {get_tcw}, 0}], [{set_tcw, 1}, {message, {get_tcw}}]),
    {error, [{error, "Match head is invalid in this context."}]} = Test(a, [], []),
    {error, [{error, "Match expression part [a|'$1'] is not a proper list."}]} = Test([a | '$1'], [], []),
    {error, [{error, "Special form 'message' called in guard context."}]} = Test('_', [{message, a}], []),
    {error, [{error, "Special form 'caller' called with arguments in {caller,1}."}]} = Test('_', [], [{caller, 1}]),
    badarg = try erlang:match_spec_test({a}, [{'_', [], []}], trace) catch error:Reason -> Reason end.

compiled() ->
    Even = ets:match_spec_compile([{{'$1'}, [{'==', {'band', '$1', 1}, 0}], [{{"even", '$1'}}]}]),
    {true, false} = {ets:is_compiled_ms(Even), ets:is_compiled_ms(make_ref())},
    Expected = [{"even", N} || N <- lists:seq(2, 20000, 2)],
    Expected = ets:match_spec_run([{N} || N <- lists:seq(1, 20000)], Even),
    badarg = try ets:match_spec_run([{1} | {2}], Even) catch error:Reason -> Reason end.
