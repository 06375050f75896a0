%% Infers the types of generated lambda terms by unification; failures are exceptions.
-module(a_types).
-export([run/0]).

-type expression() :: {var, integer()} | {lambda, integer(), expression()} | {apply, expression(), expression()}
                    | {pair, expression(), expression()} | {literal, integer()}.
-type type() :: integer | {variable, integer()} | {arrow | product, type(), type()}.
-record(state, {next = 0 :: integer(), solved = #{} :: #{integer() => type()}}).

-spec run() -> {integer(), integer()}.
run() ->
    Types = [check(generate(Seed, 6, 0)) || Seed <- lists:seq(1, 30000)],
    {Wrong, Right} = lists:partition(fun is_atom/1, Types),
    {length(Wrong), erlang:phash2(Right)}.

-spec generate(integer(), integer(), integer()) -> expression().
generate(Seed, 0, Bound) when Bound > 0, Seed rem 8 =/= 0 -> {var, Seed rem Bound};
generate(Seed, 0, _) -> {literal, Seed};
generate(Seed, Depth, Bound) ->
    Next = (Seed * 1103515245 + 12345) band 16#7FFFFFFF,
    case (Next bsr 8) rem 7 of
        0 -> {apply, generate(Next, Depth - 1, Bound), generate(Next + 1, Depth - 1, Bound)};
        Kind when Kind < 4 -> {lambda, Bound, generate(Next, Depth - 1, Bound + 1)};
        _ -> {pair, generate(Next, Depth - 1, Bound), generate(Next + 7, Depth - 1, Bound)}
    end.

-spec check(expression()) -> type() | mismatch | circular.
check(Expression) ->
    try infer(Expression, [], #state{}) of
        {Type, State} -> resolve(Type, State)
    catch
        throw:Reason -> Reason
    end.

-spec infer(expression(), [{integer(), type()}], #state{}) -> {type(), #state{}}.
infer({literal, _}, _, State) -> {integer, State};
infer({var, Name}, Scope, State) -> {proplists:get_value(Name, Scope), State};
infer({lambda, Name, Body}, Scope, #state{next = Next} = State) ->
    {Result, After} = infer(Body, [{Name, {variable, Next}} | Scope], State#state{next = Next + 1}),
    {{arrow, {variable, Next}, Result}, After};
infer({Form, Left, Right}, Scope, State) ->
    {[First, Second], #state{next = Next} = After} =
        lists:mapfoldl(fun(Part, SoFar) -> infer(Part, Scope, SoFar) end, State, [Left, Right]),
    case Form of
        pair -> {{product, First, Second}, After};
        apply -> {{variable, Next}, unify(First, {arrow, Second, {variable, Next}}, After#state{next = Next + 1})}
    end.

-spec unify(type(), type(), #state{}) -> #state{}.
unify(Left, Right, State) ->
    case {resolve(Left, State), resolve(Right, State)} of
        {Same, Same} -> State;
        {{variable, Number}, Type} -> bind(Number, Type, State);
        {Type, {variable, Number}} -> bind(Number, Type, State);
        {{Form, A, B}, {Form, C, D}} -> unify(B, D, unify(A, C, State));
        _ -> throw(mismatch)
    end.

-spec bind(integer(), type(), #state{}) -> #state{}.
bind(Number, Type, #state{solved = Solved} = State) ->
    occurs(Number, Type) andalso throw(circular),
    State#state{solved = Solved#{Number => Type}}.

-spec occurs(integer(), type()) -> boolean().
occurs(Number, {_, Left, Right}) -> occurs(Number, Left) orelse occurs(Number, Right);
occurs(Number, Type) -> Type =:= {variable, Number}.

-spec resolve(type(), #state{}) -> type().
resolve({variable, Number}, #state{solved = Solved} = State) when is_map_key(Number, Solved) ->
    resolve(map_get(Number, Solved), State);
resolve({Form, Left, Right}, State) -> {Form, resolve(Left, State), resolve(Right, State)};
resolve(Type, _) -> Type.
