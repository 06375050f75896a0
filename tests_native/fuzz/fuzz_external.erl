%% binary_to_term/2. What it accepts must be a sound term: one that can be hashed, compared, copied and encoded.
-module(fuzz_external).
-export([seeds/0, run/1]).

%% OTP also takes two tags that stand for an index into its own atom table, keeps a field of a fun that has no use,
%% reads past the end of a reference without identifiers, and takes any arity for an export. Those spoil a comparison.
run(Input) ->
    Outcome = decode(Input),
    case re:run(Input, ~S"[\x49\x4B]|\x70.{29}|[\x5A\x72]\x00\x00|\x71.*[\x62\x6E]", [dotall]) of
        nomatch -> Outcome;
        _ -> not_compared
    end.

decode(Input) ->
    Options = [safe || erlang:system_info(atom_count) > erlang:system_info(atom_limit) div 2],
    try binary_to_term(Input, [used | Options]) of
        {Term, Used} ->
            Encoded = term_to_binary(Term, [deterministic]),
            Copy = binary_to_term(Encoded),
            self() ! {copy, Copy},
            receive {copy, Received} -> Term = Received end,
            true = Term >= Copy andalso Term =< Copy andalso erlang:external_size(Term) >= byte_size(Encoded),
            Hash = erlang:phash2(Term),
            Hash = erlang:phash2(Copy),
            #{Copy := true} = maps:from_keys([Term | lists:seq(1, 33)], true),
            {Used, Encoded}
    catch
        error:badarg -> badarg
    end.

seeds() ->
    Value = rand:uniform(9),
    Node = <<119, 3, "a@b">>,
    Terms = [self(), make_ref(), hd(erlang:ports()), fun lists:sum/1, fun() -> Value end, list_to_tuple(lists:seq(1, 256)),
             maps:from_keys(lists:seq(1, 40), a), 1 bsl 2100, list_to_atom(lists:duplicate(200, $å)), record()
             | [fuzz_terms:random(3) || _ <- lists:seq(1, 40)]],
    [term_to_binary(Term, Options) || Term <- Terms, Options <- [[], [compressed], [{minor_version, 0}]]] ++
        [<<131, Tag, Node/binary, 1:32, 0:(Bytes * 8)>> || {Tag, Bytes} <- [{88, 8}, {89, 4}, {101, 1}, {102, 1}, {103, 5}, {120, 8}]] ++
        [<<131, Tag, 3:16, Node/binary, 1:Bits, 1:96>> || {Tag, Bits} <- [{90, 32}, {114, 8}]].

record() -> records:create(shapes, point, [{x, 1}, {y, [2]}], #{is_exported => true}).
