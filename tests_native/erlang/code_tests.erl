%% Loading, reloading and purging modules, and what modules and funs say about themselves.
-module(code_tests).
-export([main/1, call/3]).

-define(FAILS(Reason, Expression),
        (fun() -> try Expression of Value -> error({returned, Value}) catch error:Reason -> ok end end)()).

main(_) ->
    %% Bad files are logged.
    ok = logger:set_primary_config(level, none),
    module_info_items(),
    file_formats(),
    bad_files(),
    batches(),
    on_load(),
    funs(),
    purging(),
    funs_wait_for_a_purge(),
    literals_outlive_their_module(),
    builtins(),
    failed_calls_leave_nothing(),
    io:format("code ok~n").

module_info_items() ->
    Beam = beam("-module(info). -export([z/0, a/1]). -colour(red). z() -> hidden(). a(X) -> X. "
                "hidden() -> get()."),
    false = erlang:module_loaded(info),
    ?FAILS(badarg, erlang:get_module_info(info)),
    {module, info} = erlang:load_module(info, Beam),
    true = lists:member(info, erlang:loaded()),
    false = lists:member(info, erlang:pre_loaded()),
    true = lists:member(init, erlang:pre_loaded()),
    {ok, {info, Md5}} = beam_lib:md5(Beam),
    Md5 = code:module_md5(Beam),
    [{module, info}, {exports, Exports}, {attributes, [{vsn, _}, {colour, [red]}]},
     {compile, [{version, _} | _]}, {md5, Md5}] = erlang:get_module_info(info),
    [{a, 1}, {module_info, 0}, {module_info, 1}, {z, 0}] = lists:sort(Exports),
    [[{z, 0}, {a, 1}, {hidden, 0}, {module_info, 0}, {module_info, 1}], [], false, []] =
        [erlang:get_module_info(info, Item) || Item <- [functions, nifs, native, native_addresses]],
    ?FAILS(badarg, erlang:get_module_info(info, colour)),
    [true, false, false, false, false] =
        [erlang:function_exported(info, F, A) || {F, A} <- [{a, 1}, {a, 0}, {hidden, 0}, {a, -1}, {a, 257}]],
    {ok, {info, [{"Code", Code}]}} = beam_lib:chunks(Beam, ["Code"]),
    Code = code:get_chunk(Beam, "Code"),
    undefined = code:get_chunk(Beam, "None"),
    undefined = code:module_md5(<<"text">>),
    ?FAILS(badarg, code:get_chunk(Beam, "Cod")).

file_formats() ->
    Source = "-module(form). -export([f/0, g/1]). -file(\"other.erl\", 40).\n"
             "f() -> {'\x{3bb}', [1.5], 1 bsl 59, -(1 bsl 64), 1 bsl 200}.\n"
             "g(X) -> {X + (1 bsl 63), X - (1 bsl 100), error(X > 0 orelse X)}.",
    Plain = beam(Source),
    AsInOtp27 = beam(Source, [compressed_literals, no_long_atoms]),
    {ok, {form, Stripped}} = beam_lib:strip(Plain),
    <<31, 139, _/binary>> = Stripped,
    [begin
         {module, form} = code:load_binary(form, "", Beam),
         {'\x{3bb}', [1.5], 1 bsl 59, -(1 bsl 64), 1 bsl 200} = call(form, f, []),
         [Frame | _] = try call(form, g, [1]) catch error:true:Stack -> Stack end,
         {form, g, 1, [{file, "other.erl"}, {line, 3}]} = Frame
     end || Beam <- [Plain, <<Plain/binary, "more">>, AsInOtp27, Stripped]],
    [] = call(form, module_info, [attributes]),
    {module, bare} = erlang:load_module(bare, beam("-module(bare). -export([f/0]). f() -> error(x).")),
    [{bare, f, 0, [{file, "bare.erl"} | _]} | _] = try call(bare, f, []) catch error:x:Trace -> Trace end.

bad_files() ->
    Beam = beam("-module(bad). -export([f/0]). f() -> fun() -> {lists:sort([b, a])} end."),
    {ok, bad, Chunks} = beam_lib:all_chunks(Beam),
    Build = fun(Changed) -> element(2, beam_lib:build_module(Changed)) end,
    With = fun(Name, Contents) -> Build(lists:keyreplace(Name, 1, Chunks, {Name, Contents})) end,
    {_, <<Start:8/binary, _:32, Code/binary>>} = lists:keyfind("Code", 1, Chunks),
    Damaged = [<<>>, <<"FOR1">>, binary:part(Beam, 0, byte_size(Beam) - 4),
               With("Code", <<Start/binary, 250:32, Code/binary>>),
               With("ExpT", <<1:32, 9999:32, 0:32, 2:32>>),
               With("LitT", <<0:32, 1:32, 2:32, 131, 0>>), With("LitT", <<64:32, "not zlib">>)]
        ++ [Build(lists:keydelete(Name, 1, Chunks))
            || Name <- ["AtU8", "Code", "ImpT", "ExpT", "FunT", "LitT"]]
        ++ [With(Name, <<1000:32>>) || Name <- ["AtU8", "Code", "ImpT", "ExpT", "FunT"]],
    [{error, badfile} = erlang:load_module(bad, Bad) || Bad <- Damaged],
    {error, badfile} = erlang:load_module(another, Beam),
    ?FAILS(badarg, call(erlang, load_module, [bad, [Beam]])),
    false = erlang:module_loaded(bad).

batches() ->
    [First, Second] = [beam("-module(" ++ Name ++ ").") || Name <- ["first", "second"]],
    [A1, A2, A3] = [erlang:prepare_loading(first, First) || _ <- [1, 2, 3]],
    B = erlang:prepare_loading(second, Second),
    {duplicated, [first]} = erlang:finish_loading([A1, B, A2]),
    ?FAILS(badarg, erlang:finish_loading([A1, make_ref()])),
    [ok, ok, ok] = [erlang:finish_loading(Batch) || Batch <- [[], [A1], [A2]]],
    ?FAILS(badarg, erlang:finish_loading([A1])),
    {not_purged, [first]} = erlang:finish_loading([B, A3]),
    false = erlang:module_loaded(second),
    ?FAILS(badarg, erlang:delete_module(first)),
    true = erlang:purge_module(first),
    ?FAILS(badarg, erlang:purge_module(first)),
    true = erlang:delete_module(first),
    {false, true} = {erlang:module_loaded(first), erlang:check_old_code(first)},
    undefined = erlang:delete_module(never_loaded).

on_load() ->
    register(watcher, self()),
    Version = fun(Number, Answer) ->
                  beam(io_lib:format("-module(guarded). -export([v/0]). -on_load(i/0). v() -> ~b. "
                                     "i() -> watcher ! {erlang:module_loaded(guarded), fun v/0}, ~s.",
                                     [Number, Answer]))
              end,
    Good = Version(1, ok),
    Prepared = erlang:prepare_loading(guarded, Good),
    true = erlang:has_prepared_code_on_load(Prepared),
    ?FAILS(system_limit, erlang:finish_loading([Prepared, erlang:prepare_loading(guarded, Good)])),
    {module, guarded} = code:load_binary(guarded, "", Good),
    receive {false, Kept} -> 1 = Kept() end,
    {error, on_load_failure} = code:load_binary(guarded, "", Version(2, refused)),
    receive {true, Dropped} -> ?FAILS({badfun, Dropped}, Dropped()) end,
    {1, false} = {call(guarded, v, []), erlang:check_old_code(guarded)},
    {module, guarded} = code:load_binary(guarded, "", Version(3, ok)),
    receive {true, _} -> {3, true} = {call(guarded, v, []), erlang:check_old_code(guarded)} end,
    ?FAILS(badarg, erlang:call_on_load_function(guarded)).

funs() ->
    Beam = adder(1),
    {module, adder} = erlang:load_module(adder, Beam),
    Fun = call(adder, make, [10]),
    <<Uniq:27, _/bits>> = Md5 = code:module_md5(Beam),
    [{pid, _}, {module, adder}, {new_index, 0}, {new_uniq, Md5}, {index, 0}, {uniq, Uniq},
     {name, '-make/1-fun-0-'}, {arity, 1}, {env, [10]}, {type, local}] = erlang:fun_info(Fun),
    [{module, m}, {name, f}, {arity, 255}, {env, []}, {type, external}] =
        erlang:fun_info(call(erlang, make_fun, [m, f, 255])),
    ?FAILS(badarg, call(erlang, make_fun, [m, f, 256])),
    ?FAILS(badarg, call(erlang, fun_info, [Fun, colour])),
    %% Equal code takes over the funs of the version that is purged.
    {module, adder} = erlang:load_module(adder, Beam),
    true = erlang:purge_module(adder),
    13 = Fun(2),
    Stored = term_to_binary(Fun),
    true = erlang:delete_module(adder),
    true = erlang:purge_module(adder),
    {adder, [], 1} = erlang:fun_info_mfa(Fun),
    Fun = Decoded = binary_to_term(Stored),
    ?FAILS(undef, Fun(2)),
    {module, adder} = erlang:load_module(adder, Beam),
    13 = Decoded(2),
    {module, adder} = erlang:load_module(adder, adder(2)),
    13 = Fun(2),
    true = erlang:purge_module(adder),
    ?FAILS({badfun, Fun}, Fun(2)).

purging() ->
    Self = self(),
    {Inside, Monitor} = spawn_monitor(adder, wait, [fun() -> Self ! entered, receive never -> ok end end]),
    receive entered -> ok end,
    false = erlang:check_process_code(Inside, adder),
    Fun = call(adder, make, [10]),
    Replacement = adder(3),
    Reload = fun() ->
                 {module, adder} = erlang:load_module(adder, Replacement),
                 erlang:check_process_code(Self, adder)
             end,
    {true} = call(adder, wait, [Reload]),
    [true, false] = [erlang:check_process_code(Pid, adder) || Pid <- [Inside, Self]],
    false = code:soft_purge(adder),
    14 = Fun(2),
    true = code:purge(adder),
    receive {'DOWN', Monitor, _, _, Why} -> killed = Why end,
    {false, true} = {code:purge(adder), code:soft_purge(adder)}.

funs_wait_for_a_purge() ->
    Fun = call(adder, make, [10]),
    {module, adder} = erlang:load_module(adder, adder(4)),
    Tag = make_ref(),
    erts_code_purger ! {test_purge, adder, self(), true, Tag},
    receive {started, Tag} -> ok end,
    {Caller, Monitor} = spawn_monitor(fun() -> exit(try Fun(2) catch error:Why -> Why end) end),
    receive {'DOWN', Monitor, _, _, Early} -> error(Early) after 10 -> ok end,
    await_suspension(Caller),
    erts_code_purger ! {continue, Tag},
    receive {continued, Tag} -> erts_code_purger ! {complete, Tag} end,
    receive {test_purge, Outcome, Tag} -> {true, false} = Outcome end,
    receive {'DOWN', Monitor, _, Caller, Reason} -> {badfun, Fun} = Reason end.

await_suspension(Pid) ->
    case process_info(Pid, status) of
        {status, suspended} -> ok;
        {status, Status} when Status =/= waiting -> erlang:yield(), await_suspension(Pid)
    end.

literals_outlive_their_module() ->
    Expected = {lists:seq(1, 3), #{key => binary:copy(<<7>>, 100)}, 1 bsl 70},
    Source = "-module(constants). -export([get/0]). get() -> ~w.",
    {module, constants} = erlang:load_module(constants, beam(io_lib:format(Source, [Expected]))),
    Literal = call(constants, get, []),
    Hold = fun() -> receive go -> receive Mail -> exit({Mail, Literal}) end end end,
    {Holder, Monitor} = spawn_monitor(Hold),
    Holder ! Literal,
    Timer = erlang:send_after(0, self(), {late, Literal}),
    put(literal, Literal),
    true = erlang:delete_module(constants),
    true = erlang:purge_module(constants),
    overwrite_released_areas(),
    Holder ! go,
    receive {'DOWN', Monitor, _, _, Reason} -> {Expected, Expected} = Reason end,
    receive {late, Late} -> Expected = Late end,
    false = erlang:read_timer(Timer),
    Expected = get(literal).

%% Gives the collector its turns, while new areas of several sizes take the place of those it has freed.
overwrite_released_areas() ->
    [begin
         persistent_term:put(filler, erlang:make_tuple(8 bsl (N rem 4), N)),
         timer:sleep(1)
     end || N <- lists:seq(1, 20)].

builtins() ->
    [true, false, false] =
        [erlang:is_builtin(lists, F, A) || {F, A} <- [{reverse, 2}, {nope, 1}, {reverse, -1}]],
    true = erlang:function_exported(math, sin, 1),
    {error, {load_failed, [_ | _]}} = erlang:load_nif("/no/such/library", 0),
    ?FAILS(badarg, erlang:load_nif(self(), 0)),
    ?FAILS(notsup, erts_internal:purge_module(adder, prepare)),
    ?FAILS(notsup, erts_literal_area_collector:release_area_switch()).

%% A safe decoding accepts only the functions that the runtime keeps an entry for.
failed_calls_leave_nothing() ->
    ?FAILS(undef, ?MODULE:call(lists, never_named, [1])),
    ?FAILS(badarg, binary_to_term(<<131, 113, 119, 5, "lists", 119, 11, "never_named", 97, 1>>, [safe])).

adder(Step) ->
    beam(io_lib:format("-module(adder). -export([make/1, wait/1]). make(N) -> fun(X) -> X + N + ~b end. "
                       "wait(Fun) -> {Fun()}.", [Step])).

%% Exported, so that the compiler knows nothing of its arguments.
call(Module, Function, Arguments) -> apply(Module, Function, Arguments).

beam(Source) -> beam(Source, []).

beam(Source, Options) ->
    {ok, Tokens, _} = erl_scan:string(lists:flatten(Source)),
    {ok, _, Beam} = compile:forms(forms(Tokens), Options),
    Beam.

forms([]) -> [];
forms(Tokens) ->
    {Form, [Dot | Rest]} = lists:splitwith(fun(Token) -> element(1, Token) =/= dot end, Tokens),
    {ok, Parsed} = erl_parse:parse_form(Form ++ [Dot]),
    [Parsed | forms(Rest)].
