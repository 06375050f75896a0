%% There is no main here, so Run runs the tests. Break something and see.
-module(roman).
-export([from_integer/1, to_integer/1]).

-define(NUMERALS,
        [{1000, "M"}, {900, "CM"}, {500, "D"}, {400, "CD"}, {100, "C"},
         {90, "XC"}, {50, "L"}, {40, "XL"}, {10, "X"}, {9, "IX"},
         {5, "V"}, {4, "IV"}, {1, "I"}]).

-spec from_integer(0..3999) -> string().
from_integer(0) ->
    "";
from_integer(Number) when Number > 0, Number < 4000 ->
    [{Value, Letters} | _] = [N || {V, _} = N <- ?NUMERALS, V =< Number],
    Letters ++ from_integer(Number - Value).

-spec to_integer(string()) -> non_neg_integer().
to_integer("") ->
    0;
to_integer(Text) ->
    [{Value, Letters} | _] = [N || {_, L} = N <- ?NUMERALS, lists:prefix(L, Text)],
    Value + to_integer(Text -- Letters).
