%% A field for input appears when the program reads.
-module(guess).
-export([main/1]).

-spec main([string()]) -> ok.
main(_Args) ->
    io:format("I am thinking of a number from 1 to 100.~n"),
    ask(rand:uniform(100), 1).

-spec ask(1..100, pos_integer()) -> ok.
ask(Secret, Tries) ->
    case io:get_line("Your guess: ") of
        eof -> io:format("~nIt was ~b.~n", [Secret]);
        Line -> judge(string:to_integer(string:trim(Line)), Secret, Tries)
    end.

-spec judge(tuple(), 1..100, pos_integer()) -> ok.
judge({Secret, ""}, Secret, Tries) ->
    io:format("Right, at try ~b!~n", [Tries]);
judge({Guess, ""}, Secret, Tries) ->
    io:format("Too ~s.~n", [if Guess < Secret -> low; true -> high end]),
    ask(Secret, Tries + 1);
judge(_NotANumber, Secret, Tries) ->
    io:format("That is not a number.~n"),
    ask(Secret, Tries).
