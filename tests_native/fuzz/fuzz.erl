%% Drives a fuzz target: a module fuzz_TARGET with seeds/0, which runs on OTP, and run/1, which gives the outcome
%% of any bytes and raises only if it has found a fault. See docs/fuzzing.md.
%%
%%     seed TARGET FOLDER NUMBER      writes the seeds, which differ with the number
%%     serve TARGET                   runs what libFuzzer gives
%%     replay TARGET FOLDER           prints a digest of each file's outcome
%%     show TARGET FILE               prints one outcome in full
%%     mutate TARGET FOLDER ROUNDS    as replay, for damaged copies of the files, from a fixed seed
-module(fuzz).
-export([main/1, pick/1, many/2, test_source/1, test_module/1]).

main([Command, Target | Arguments]) ->
    logger:set_primary_config(level, none),
    command(Command, list_to_atom("fuzz_" ++ Target), Arguments).

command("seed", Target, [Folder, Number]) ->
    rand:seed(exsss, list_to_integer(Number)),
    ok = filelib:ensure_path(Folder),
    [ok = file:write_file(filename:join(Folder, lists:concat(["seed-", Number, "-", Index])), Seed)
     || {Index, Seed} <- lists:enumerate(Target:seeds())];
command("serve", Target, []) ->
    Target:run(<<>>),
    serve(Target);
command("replay", Target, [Folder]) ->
    [io:format("~s ~w~n", [Name, digest(Target, Input)]) || {Name, Input} <- files_in(Folder)];
command("show", Target, [File]) ->
    {ok, Input} = file:read_file(File),
    io:format("~ktp~n", [Target:run(Input)]);
command("mutate", Target, [Folder, Rounds]) ->
    rand:seed(exsss, 1),
    Seeds = files_in(Folder),
    [begin
         {Name, Seed} = pick(Seeds),
         Input = lists:foldl(fun(_, Bytes) -> damage(Bytes) end, Seed, lists:seq(0, Round rem 3)),
         io:format("~w ~s ~w~n", [Round, Name, digest(Target, Input)])
     end || Round <- lists:seq(1, list_to_integer(Rounds))].

serve(Target) ->
    Target:run(fuzzer:next_input()),
    serve(Target).

digest(Target, Input) -> erlang:phash2(Target:run(Input)).

files_in(Folder) ->
    {ok, Names} = file:list_dir(Folder),
    [{Name, element(2, {ok, _} = file:read_file(filename:join(Folder, Name)))} || Name <- lists:sort(Names)].

damage(Bytes) ->
    {Front, Back} = split_binary(Bytes, rand:uniform(byte_size(Bytes) + 1) - 1),
    case {rand:uniform(12), Back} of
        {1, _} -> Front;
        {2, _} -> <<Front/binary, (rand:bytes(1))/binary, Back/binary>>;
        {3, <<_, Rest/binary>>} -> <<Front/binary, Rest/binary>>;
        {4, <<_, Rest/binary>>} -> <<Front/binary, (pick([0, 1, 127, 128, 255])), Rest/binary>>;
        {_, <<Byte, Rest/binary>>} -> <<Front/binary, (Byte bxor (1 bsl (rand:uniform(8) - 1))), Rest/binary>>;
        {_, <<>>} -> Bytes
    end.

%%% For making seeds

pick(Choices) -> lists:nth(rand:uniform(length(Choices)), Choices).

%% Up to `Most` results of `Generate`.
many(Most, Generate) -> [Generate() || _ <- lists:seq(2, rand:uniform(Most + 1))].

test_source(Name) ->
    Own = proplists:get_value(source, module_info(compile)),
    filename:join([filename:dirname(Own), "..", "erlang", atom_to_list(Name) ++ ".erl"]).

%% Loads a module of tests_native/erlang with all of its functions exported.
test_module(Name) ->
    {ok, Name, Beam} = compile:file(test_source(Name), [binary, export_all]),
    {module, Name} = code:load_binary(Name, "", Beam),
    Name.
