%% Press Run, or Ctrl+Enter. Then try hello:greeting(french). in the shell.
-module(hello).
-export([main/1, greeting/1]).

-spec main([string()]) -> ok.
main(_Args) ->
    Parent = self(),
    Greeters = [spawn(fun() -> Parent ! {self(), greeting(Language)} end)
                || Language <- [english, french, swedish, greek]],
    lists:foreach(fun listen/1, Greeters).

-spec listen(pid()) -> ok.
listen(Greeter) ->
    receive
        {Greeter, Text} -> io:format("~p says ~ts~n", [Greeter, Text])
    end.

-spec greeting(atom()) -> string().
greeting(english) -> "Hello, world!";
greeting(french) -> "Bonjour, le monde !";
greeting(swedish) -> "Hej, världen!";
greeting(greek) -> "Γεια σου, κόσμε!".
