%% The inputs are generated modules, which OTP compiles. Every runtime and tier gets the same .beam file, so results,
%% effects, reasons and lines must all be the same.
-module(fuzz_programs).
-export([seeds/0, run/1]).

-define(MODULES, 4).
%% Enough to make each function hot, so that it changes tier on the way.
-define(ROUNDS, 50).
-define(MOST_REDUCTIONS, 300_000).

run(Beam) ->
    code:purge(generated),
    {module, generated} = code:load_binary(generated, "generated", Beam),
    %% As text, since a native record has another hash on OTP.
    [io_lib:bformat("~kw", [Outcome]) || Round <- lists:uniq([outcomes() || _ <- lists:seq(1, ?ROUNDS)]), Outcome <- Round].

outcomes() -> [outcome(Name, Arguments) || {Name, Inputs} <- generated:inputs(), Arguments <- Inputs].

outcome(Name, Arguments) ->
    put(effects, []),
    Result = try apply(generated, Name, Arguments)
             catch Class:Reason:Trace -> {Class, Reason, [Place || {generated, _, _, Place} <- lists:sublist(Trace, 2)]}
             end,
    {Name, Arguments, Result, get(effects), unread()}.

unread() -> receive {generated, Message} -> [Message | unread()] after 0 -> [] end.

seeds() -> [Beam || _ <- lists:seq(1, ?MODULES), {ok, Beam} <- [compiled(fuzz_source:module())], has_lines(Beam), is_quick(Beam)].

%% OTP's compiler can leave a failing call of constants without a line, so that it gets whichever came last. If that is
%% a tail call's, OTP's loader may have dropped it, and reports another wrong line than Clause does.
has_lines(Beam) ->
    Code = [Instruction || {function, _, _, _, Body} <- element(6, beam_disasm:file(Beam)), Instruction <- Body],
    lists:foldl(fun follow_lines/2, own, Code) =/= missing.

follow_lines(_, missing) -> missing;
follow_lines({line, _}, _) -> own;
follow_lines(Call, _) when element(1, Call) =:= call_ext_last; element(1, Call) =:= call_ext_only -> stale;
follow_lines({bif, _, {f, 0}, [_ | _], _}, stale) -> missing;
follow_lines({gc_bif, _, {f, 0}, _, _, _}, stale) -> missing;
follow_lines(_, State) -> State.

%% The source stays in the file, for `beam_lib:chunks(File, [abstract_code])`.
compiled(Source) ->
    case clause_source:compile("generated.erl", iolist_to_binary(Source), [], [return_errors, debug_info, export_all]) of
        {ok, generated, Beam} -> {ok, Beam};
        {error, [{_, [{_, Pass, _} = Error | _]}], _} when Pass =:= erl_parse; Pass =:= erl_lint -> error(Error);
        _FaultOfOtpsCompiler -> error
    end.

is_quick(Beam) ->
    code:purge(generated),
    {module, generated} = code:load_binary(generated, "generated", Beam),
    {reductions, Before} = process_info(self(), reductions),
    outcomes(),
    element(2, process_info(self(), reductions)) - Before < ?MOST_REDUCTIONS.
