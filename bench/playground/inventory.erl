%% A hundred lines of everyday Erlang, which bench/playground.js edits and runs.
-module(inventory).
-behaviour(gen_server).
-export([main/1, init/1, handle_call/3, handle_cast/2]).

-define(EDITION, 0).

-record(item, {name :: binary(), price :: pos_integer(), stock = 0 :: non_neg_integer()}).

-type items() :: #{binary() => #item{}}.
-type order() :: [{binary(), pos_integer()}].

-spec main([string()]) -> ok.
main(_Args) ->
    {ok, Shop} = gen_server:start(?MODULE, catalogue(), []),
    gen_server:cast(Shop, {restock, ~"pear", 12}),
    Orders = [parse(Line) || Line <- [~"apple=3,pear=2", ~"plum=1", ~"fig=40,apple=1"]],
    Receipts = [receipt(gen_server:call(Shop, {order, Order})) || Order <- Orders],
    Report = report(gen_server:call(Shop, items)),
    gen_server:stop(Shop),
    io:format("~ts~tsedition ~b.~n", [Receipts, Report, ?EDITION]).

-spec catalogue() -> [#item{}].
catalogue() ->
    [#item{name = ~"apple", price = 45, stock = 20},
     #item{name = ~"pear", price = 60},
     #item{name = ~"fig", price = 125, stock = 8}].

-spec parse(binary()) -> order().
parse(Line) ->
    [{Name, binary_to_integer(Count)}
     || Field <- binary:split(Line, ~",", [global]),
        [Name, Count] <- [binary:split(Field, ~"=")]].

-spec receipt({ok, integer()} | {error, term()}) -> iodata().
receipt({ok, Total}) ->
    ["paid ", money(Total), $\n];
receipt({error, {unknown, Name}}) ->
    ["we sell no ", Name, $\n];
receipt({error, {short, Name, Missing}}) ->
    io_lib:format("~b too few of ~ts~n", [Missing, Name]).

-spec report([#item{}]) -> iodata().
report(Items) ->
    ByValue = lists:sort(fun(A, B) -> value(A) >= value(B) end, Items),
    [io_lib:format("~-8ts ~4b ~8ts~n", [Name, Stock, money(value(Item))])
     || #item{name = Name, stock = Stock} = Item <- ByValue].

-spec value(#item{}) -> non_neg_integer().
value(#item{price = Price, stock = Stock}) ->
    Price * Stock.

-spec money(non_neg_integer()) -> iodata().
money(Cents) ->
    io_lib:format("~b.~2..0b", [Cents div 100, Cents rem 100]).

-spec discounted(non_neg_integer()) -> non_neg_integer().
discounted(Total) when Total >= 1000 -> Total * 9 div 10;
discounted(Total) -> Total.

-spec take(order(), items(), integer()) -> {ok, integer(), items()} | {error, term()}.
take([], Items, Total) ->
    {ok, discounted(Total), Items};
take([{Name, Count} | Rest], Items, Total) ->
    case Items of
        #{Name := #item{stock = Stock, price = Price} = Item} when Stock >= Count ->
            Left = Items#{Name := Item#item{stock = Stock - Count}},
            take(Rest, Left, Total + Count * Price);
        #{Name := #item{stock = Stock}} ->
            {error, {short, Name, Count - Stock}};
        #{} ->
            {error, {unknown, Name}}
    end.

%%% The server

-spec init([#item{}]) -> {ok, items()}.
init(Catalogue) ->
    {ok, #{Name => Item || #item{name = Name} = Item <- Catalogue}}.

-spec handle_call(items | {order, order()}, gen_server:from(), items()) ->
          {reply, term(), items()}.
handle_call(items, _From, Items) ->
    {reply, maps:values(Items), Items};
handle_call({order, Order}, _From, Items) ->
    case take(Order, Items, 0) of
        {ok, Total, Left} -> {reply, {ok, Total}, Left};
        {error, _} = Error -> {reply, Error, Items}
    end.

-spec handle_cast({restock, binary(), pos_integer()}, items()) -> {noreply, items()}.
handle_cast({restock, Name, Count}, Items) ->
    Add = fun(#item{stock = Stock} = Item) ->
                  Item#item{stock = Stock + Count}
          end,
    try
        {noreply, maps:update_with(Name, Add, Items)}
    catch
        error:{badkey, _} -> {noreply, Items}
    end.
