%% Reads and runs a small Scheme program, with closures and environments as maps.
-module(a_lisp).
-export([run/0]).

-type value() :: term().
-type scope() :: #{atom() => value()}.

-define(SOURCE,
        "(define range (lambda (a b) (if (< a b) (cons a (range (+ a 1) b)) nil)))"
        "(define map (lambda (f l) (if (null l) nil (cons (f (car l)) (map f (cdr l))))))"
        "(define fold (lambda (f z l) (if (null l) z (fold f (f z (car l)) (cdr l)))))"
        "(define gcd (lambda (a b) (if (= b 0) a (gcd b (mod a b)))))"
        "(define totient (lambda (n)"
        "  (fold + 0 (map (lambda (k) (let ((g (gcd n k))) (if (= g 1) 1 0))) (range 1 n)))))"
        "(fold + 0 (map totient (range 2 330)))").

-spec run() -> value().
run() ->
    {Result, _} = lists:foldl(fun top_level/2, {nil, primitives()}, read_all(tokens(?SOURCE))),
    Result.

-spec tokens(string()) -> [value()].
tokens([]) -> [];
tokens([$\s | Rest]) -> tokens(Rest);
tokens([$( | Rest]) -> [open | tokens(Rest)];
tokens([$) | Rest]) -> [close | tokens(Rest)];
tokens(Text) ->
    {Word, Rest} = lists:splitwith(fun(C) -> not lists:member(C, " ()") end, Text),
    case string:to_integer(Word) of
        {Number, []} -> [Number | tokens(Rest)];
        _ -> [{symbol, list_to_atom(Word)} | tokens(Rest)]
    end.

-spec read_all([value()]) -> [value()].
read_all([]) -> [];
read_all(Tokens) ->
    {Form, Rest} = read(Tokens),
    [Form | read_all(Rest)].

-spec read([value()]) -> {value(), [value()]}.
read([open | Rest]) -> read_list(Rest, []);
read([Token | Rest]) -> {Token, Rest}.

-spec read_list([value()], [value()]) -> {value(), [value()]}.
read_list([close | Rest], Items) -> {lists:reverse(Items), Rest};
read_list(Tokens, Items) ->
    {Form, Rest} = read(Tokens),
    read_list(Rest, [Form | Items]).

-spec top_level(value(), {value(), scope()}) -> {value(), scope()}.
top_level([{symbol, define}, {symbol, Name}, Form], {_, Globals}) ->
    {Name, Globals#{Name => eval(Form, #{}, Globals)}};
top_level(Form, {_, Globals}) ->
    {eval(Form, #{}, Globals), Globals}.

-spec eval(value(), scope(), scope()) -> value().
eval(Number, _, _) when is_integer(Number) -> Number;
eval({symbol, Name}, Locals, Globals) ->
    case Locals of
        #{Name := Value} -> Value;
        _ -> maps:get(Name, Globals)
    end;
eval([{symbol, 'if'}, Test, Then, Else], Locals, Globals) ->
    case eval(Test, Locals, Globals) of
        false -> eval(Else, Locals, Globals);
        _ -> eval(Then, Locals, Globals)
    end;
eval([{symbol, lambda}, Parameters, Body], Locals, _) ->
    {closure, [Name || {symbol, Name} <- Parameters], Body, Locals};
eval([{symbol, 'let'}, Bindings, Body], Locals, Globals) ->
    Values = #{Name => eval(Form, Locals, Globals) || [{symbol, Name}, Form] <- Bindings},
    eval(Body, maps:merge(Locals, Values), Globals);
eval([Operator | Operands], Locals, Globals) ->
    call(eval(Operator, Locals, Globals), [eval(Form, Locals, Globals) || Form <- Operands], Globals).

-spec call(value(), [value()], scope()) -> value().
call({closure, Names, Body, Captured}, Values, Globals) ->
    eval(Body, maps:merge(Captured, maps:from_list(lists:zip(Names, Values))), Globals);
call(Primitive, Values, _) ->
    apply(Primitive, Values).

-spec primitives() -> scope().
primitives() ->
    #{'+' => fun erlang:'+'/2, '<' => fun erlang:'<'/2, '=' => fun erlang:'=:='/2, mod => fun erlang:'rem'/2,
      cons => fun(Head, Tail) -> [Head | Tail] end, car => fun hd/1, cdr => fun tl/1,
      null => fun(List) -> List =:= [] end, nil => []}.
