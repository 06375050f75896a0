%% What an accelerator does not decline, OTP's body must give too. Two bytes choose among all that the runtime's
%% tables have, and the rest are the arguments. It runs only in the fuzzer.
-module(fuzz_accelerators).
-export([seeds/0, run/1]).

run(<<Choice:16, Bytes/binary>>) ->
    Functions = functions(),
    Any = lists:nth(Choice rem length(Functions) + 1, Functions),
    {_, {Module, Name, Arity}} = hd([Named || {Hash, _} = Named <- Functions, Hash =:= Choice] ++ [Any]),
    Arguments = lists:sublist(fuzz_terms:decode(Bytes) ++ lists:duplicate(Arity, []), Arity),
    case fuzzer:accelerate(Module, Name, list_to_tuple(Arguments)) of
        declined ->
            declined;
        {ok, Result} ->
            Expected = try {ok, apply(Module, Name, Arguments)} catch Class:Reason -> {Class, Reason} end,
            Expected =:= {ok, Result} orelse error({differs, Module, Name, Arguments, Result, Expected})
    end;
run(_) ->
    functions().

functions() ->
    case get(?MODULE) of
        undefined ->
            _ = [code:ensure_loaded(list_to_atom(filename:basename(File, ".beam")))
                 || Application <- [kernel, stdlib, compiler],
                    File <- filelib:wildcard(filename:join(code:lib_dir(Application), "ebin/*.beam"))],
            put(?MODULE, [{hash(Function), Function} || Function <- lists:sort(fuzzer:accelerated())]),
            functions();
        Functions ->
            Functions
    end.

hash(Function) -> erlang:phash2(Function, 1 bsl 16).

seeds() ->
    Tests = fuzz:test_module(accelerator_tests),
    [<<(hash({Module, Name, length(Arguments)})):16, (fuzz_terms:encode(Arguments))/binary>>
     || {Module, Name, Generate} <- Tests:functions(), _ <- lists:seq(1, 20), Arguments <- [Generate()]].
