-module(roman_tests).
-include_lib("eunit/include/eunit.hrl").

years_test_() ->
    [?_assertEqual("MCMLXXXVI", roman:from_integer(1986)),
     ?_assertEqual(1998, roman:to_integer("MCMXCVIII"))].

round_trip_test() ->
    [?assertEqual(N, roman:to_integer(roman:from_integer(N)))
     || N <- lists:seq(1, 3999)].

too_large_test() ->
    ?assertError(function_clause, roman:from_integer(4000)).
