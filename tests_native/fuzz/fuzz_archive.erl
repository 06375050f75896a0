%% Opens a library archive and reads all that it lists. It runs only in the fuzzer.
-module(fuzz_archive).
-export([seeds/0, run/1]).

run(Input) -> fuzzer:read_archive(binary:copy(Input)).

seeds() ->
    Files = [{"bin/start", <<"stored">>}, {"lib/a-b/x", binary:copy(<<"deflated">>, 30)}, {"lib/a/x", <<>>},
             {"lib/a/y/z", term_to_binary(lists:seq(200, 300))}],
    [iolist_to_binary(clause_archive:pack(lists:sublist(Files, Count), [])) || Count <- lists:seq(0, length(Files))].
