%% Run with: ./dev run examples/hello.erl [NAME...]
-module(hello).
-export([main/1]).

-spec main([string()]) -> ok.
main([]) ->
    main(["world"]);
main(Names) ->
    lists:foreach(fun(Name) -> io:format("Hello, ~ts!~n", [Name]) end, Names).
