%% Long work of crypto and re lets another process take turns, and gives OTP's results.
-module(long_work_tests).
-export([main/1]).

%% Five portions, and no multiple of a block.
-define(LONG, 330_001).
-define(LEAST_TURNS, 4).

main(_) ->
    erlang:system_flag(schedulers_online, 1),
    Turns = atomics:new(1, []),
    spawn_link(fun() -> take_turns(Turns) end),
    Counts = [{Name, count_turns(Turns, Name, Operation)}
              || {Name, Operation} <- deriving() ++ signing() ++ sealing() ++ matching()],
    %% OTP does some of them on another thread.
    IsClause = erlang:is_builtin(clause, compile_module, 1),
    [] = [{Name, Count} || IsClause, {Name, Count} <- Counts, Count < ?LEAST_TURNS],
    %% With threads, a long subject is searched on another.
    Scans = [{Name, count_turns(Turns, Name, Operation)} || {Name, Operation} <- scanning()],
    IsWasm = lists:prefix("wasm", erlang:system_info(system_architecture)),
    [] = [{Name, Count} || IsWasm, {Name, Count} <- Scans, Count < ?LEAST_TURNS],
    side_by_side().

take_turns(Turns) ->
    atomics:add(Turns, 1, 1),
    erlang:yield(),
    take_turns(Turns).

%% The first call loads modules, which takes turns too.
count_turns(Turns, Name, Operation) ->
    Result = Operation(),
    Before = atomics:get(Turns, 1),
    Result = Operation(),
    Count = atomics:get(Turns, 1) - Before,
    io:format("~w: ~w~n", [Name, if is_atom(Result) -> Result; true -> erlang:phash2(Result) end]),
    Count.

bytes(Size) -> binary:part(binary:copy(list_to_binary(lists:seq(0, 250)), Size div 251 + 1), 0, Size).

deriving() ->
    [{{pbkdf2, Type}, fun() -> crypto:pbkdf2_hmac(Type, bytes(Password), <<"salt">>, Rounds, Size) end}
     || {Type, Password, Rounds, Size} <- [{sha256, 64, 3000, 32}, {sha, 65, 700, 70}, {sha384, 129, 1, 150_000}]].

signing() ->
    Text = bytes(?LONG),
    {Point, Scalar} = crypto:generate_key(ecdh, secp256r1),
    lists:append(
      [begin
           Sign = fun() -> crypto:sign(Algorithm, Digest, Text, Private) end,
           Verify = fun(Message, Signature) -> crypto:verify(Algorithm, Digest, Message, Signature, Public) end,
           Signature = Sign(),
           Other = <<Text/binary, 0>>,
           [{{sign, Algorithm}, fun() -> is_binary(Sign()) end},
            {{verify, Algorithm}, fun() -> Verify(Text, Signature) end},
            {{refute, Algorithm}, fun() -> Verify(Other, Signature) end}]
       end || {Algorithm, Digest, {Public, Private}} <- [{ecdsa, sha256, {[Point, secp256r1], [Scalar, secp256r1]}},
                                                         {mldsa44, none, crypto:generate_key(mldsa44, [])}]]).

sealing() ->
    lists:append(
      [begin
           {Key, Text, Header} = {bytes(32), bytes(TextSize), bytes(HeaderSize)},
           Pass = fun(Data, Tag, Seals) -> crypto:crypto_one_time_aead(Cipher, Key, <<7:96>>, Data, Header, Tag, Seals) end,
           {Secret, Tag} = Pass(Text, 12, true),
           [{{seal, Cipher, TextSize}, fun() -> Pass(Text, 12, true) end},
            {{open, Cipher, TextSize}, fun() -> Pass(Secret, Tag, false) =:= Text end},
            {{refuse, Cipher, TextSize}, fun() -> Pass(Secret, <<0:96>>, false) end}]
       end || Cipher <- [aes_256_ccm, aes_256_gcm, chacha20_poly1305],
              {TextSize, HeaderSize} <- [{?LONG, 5}, {5, ?LONG}]]).

%% With report_errors a match is interpreted. A subject is kept below what goes to another thread natively.
matching() ->
    Run = fun(Subject, Pattern, Options) -> fun() -> re:run(Subject, Pattern, [report_errors | Options]) end end,
    As = fun(Count) -> binary:copy(<<"a">>, Count) end,
    [{backtrack, Run(<<(As(17))/binary, "b">>, "^(a+)+$|(a)b", [])},
     {backtrack_in_blob, Run(<<(As(17))/binary, "b", (As(70))/binary>>, "(a+)+c?$", [])},
     {at_the_limit, Run(<<(As(16))/binary, "b">>, "^(a+)+$", [{match_limit, 163_840}])},
     {past_the_limit, Run(<<(As(16))/binary, "b">>, "^(a+)+$", [{match_limit, 163_839}])},
     {many_starts, Run(<<(As(2000))/binary, "-a0">>, "[a-z]+\\d", [])},
     {looking_ahead, Run(<<(As(2000))/binary, "-">>, "^(?:(?=a*+)a)*+-", [])},
     {after_empty_match, Run(<<"x", (As(17))/binary, "b">>, "|x(?:a+)+$|xa", [global])},
     {skipping, Run(binary:copy(<<"ééééééééééééééx "/utf8>>, 20), "(é+)+y|x(*SKIP)(*F)| $", [unicode])}].

%% The ways in which PCRE2 looks for a starting position. What it finds lies across a multiple of 32 KB.
scanning() ->
    Subject = <<(binary:copy(<<"é"/utf8>>, (1 bsl 19) - 1))/binary, "-\r\nEnd 7">>,
    [{Name, fun() -> re:run(Subject, Pattern, Options) end}
     || {Name, Pattern, Options} <- [{scan_for_byte, "\nE", []}, {scan_for_letter, "end", [caseless]},
                                     {scan_for_class, "[\n\\d]", []}, {scan_in_vain, "[xyz]", []},
                                     {scan_for_line, "^\\s?\\w", [multiline, {newline, anycrlf}]}]].

%% Matches that pause keep apart, and one can be killed.
side_by_side() ->
    Match = fun(Count) -> re:run([lists:duplicate(Count, $a), lists:duplicate(70, $b)], "(a+)+c|(a)b+$", [report_errors]) end,
    Endless = spawn(fun() -> re:run(binary:copy(<<"aaaaaaaaaaaaaaaaaaab">>, 1500), "(a+)+$") end),
    Monitors = [element(2, spawn_monitor(fun() -> exit(Match(Count)) end)) || Count <- [13, 14, 15]],
    io:format("~w~n", [[receive {'DOWN', Monitor, _, _, Result} -> Result end || Monitor <- Monitors]]),
    exit(Endless, kill).
