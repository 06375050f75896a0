%% Parses CSV, groups and sums it, and writes a report as text and as JSON.
-module(a_sales).
-export([run/0]).

-type sale() :: #{atom() => term()}.

-spec run() -> {integer(), integer()}.
run() ->
    Sales = [parse(Line) || Line <- string:split(table(), "\n", all), Line =/= <<>>],
    Groups = maps:groups_from_list(fun(#{region := Region, date := Date}) -> {Region, calendar:iso_week_number(Date)} end,
                                   Sales),
    Rows = lists:sort([summarise(Key, Group) || Key := Group <- Groups]),
    Text = [io_lib:format("~-12ts ~4b-W~2..0b ~10.2f ~ts~n", [Region, Year, Week, Total, Best])
            || {Region, {Year, Week}, Total, Best} <- Rows],
    Json = json:encode([#{region => Region, week => Week, total => Total} || {Region, {_, Week}, Total, _} <- Rows]),
    {erlang:crc32(unicode:characters_to_binary(Text)), length(json:decode(iolist_to_binary(Json)))}.

-spec table() -> binary().
table() ->
    Regions = {<<"north">>, <<"South ">>, <<" ÖSTRA"/utf8>>, <<"west">>, <<"Central">>},
    iolist_to_binary(
      [io_lib:format("~4b-~2..0b-~2..0b,~s,\"item ~b\",~b,~b.~2..0b~n",
                     [2020 + N rem 5, 1 + N rem 12, 1 + N rem 28, element(1 + N div 7 rem 5, Regions), N rem 97,
                      1 + N rem 9, N rem 300, N rem 100])
       || N <- lists:seq(1, 12000)]).

-spec parse(binary()) -> sale().
parse(Line) ->
    [Date, Region, Item, Count, Price] = string:lexemes(Line, ","),
    #{date => list_to_tuple([binary_to_integer(Part) || Part <- binary:split(Date, <<"-">>, [global])]),
      region => string:titlecase(string:lowercase(string:trim(Region))),
      item => string:trim(Item, both, "\""),
      amount => binary_to_integer(Count) * binary_to_float(Price)}.

-spec summarise({binary(), term()}, [sale()]) -> {binary(), term(), float(), binary()}.
summarise({Region, Week}, Sales) ->
    Add = fun(#{item := Item, amount := Amount}, Totals) ->
              maps:update_with(Item, fun(Total) -> Total + Amount end, Amount, Totals)
          end,
    Totals = lists:sort(maps:to_list(lists:foldl(Add, #{}, Sales))),
    {Best, _} = lists:last(lists:keysort(2, Totals)),
    {Region, Week, lists:sum([Total || {_, Total} <- Totals]), Best}.
