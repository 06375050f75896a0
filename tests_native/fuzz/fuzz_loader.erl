%% Loads a module, decodes and compiles each of its functions, and purges it. Nothing of it is run.
-module(fuzz_loader).
-export([seeds/0, run/1, modules/0]).

%% An input is a .beam file, or chunks without their sizes and with this between them, so that one can grow.
-define(BETWEEN, <<254, 253, 252>>).

run(<<"FOR1", _/binary>> = Beam) ->
    load(Beam);
run(Input) ->
    Chunks = [{binary_to_list(Name), Data} || <<Name:4/binary, Data/binary>> <- binary:split(Input, ?BETWEEN, [global])],
    {ok, Beam} = beam_lib:build_module(Chunks),
    load(Beam).

load(Beam) ->
    case erlang:prepare_loading(fuzzed, Beam) of
        {error, badfile} ->
            refused;
        Prepared ->
            case erlang:finish_loading([Prepared]) of
                ok -> ok;
                {on_load, _} -> erlang:finish_after_on_load(fuzzed, true)
            end,
            _ = [try erlang:get_module_info(fuzzed, Item) catch error:badarg -> damaged end
                 || Item <- [attributes, compile, exports, functions]],
            try clause:compile_module(fuzzed) catch error:notsup -> ok end,
            true = erlang:delete_module(fuzzed),
            erlang:purge_module(fuzzed)
    end.

seeds() ->
    [First | _] = Beams = modules(),
    [First, clause_archive:seal(First) | [loose_chunks(Beam) || Beam <- Beams]].

%% Each function of some tests as a module of its own, which imports the others.
modules() -> lists:flatmap(fun modules_of/1, [instruction_tests, record_tests, bit_syntax_tests]).

modules_of(Test) ->
    {ok, Forms} = epp:parse_file(fuzz:test_source(Test), []),
    Records = [Form || {attribute, _, Kind, _} = Form <- Forms, lists:member(Kind, [record, native_record])],
    All = [{Name, Arity} || {function, _, Name, Arity, _} <- Forms],
    [Beam || {function, _, Name, Arity, _} = Function <- Forms,
             Head <- [[{attribute, 1, module, fuzzed}, {attribute, 1, import, {Test, All -- [{Name, Arity}]}}]],
             {ok, _, Whole} <- [compile:forms(Head ++ Records ++ [Function], [export_all])],
             {ok, Beam} <- [clause_archive:strip(Whole, [])]].

loose_chunks(Beam) ->
    {ok, _, Chunks} = beam_lib:all_chunks(Beam),
    iolist_to_binary(lists:join(?BETWEEN, [[Name, Data] || {Name, Data} <- Chunks])).
