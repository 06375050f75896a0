%% An order book behind a gen_statem, with several traders calling it.
-module(a_exchange).
-behaviour(gen_statem).
-export([run/0, init/1, callback_mode/0, open/3]).

-record(order, {side :: buy | sell, price :: integer(), amount :: integer()}).
-record(book, {buy = gb_trees:empty() :: gb_trees:tree(), sell = gb_trees:empty() :: gb_trees:tree(),
               volume = 0 :: integer(), trades = 0 :: integer()}).

-spec run() -> [{integer(), integer()}].
run() ->
    Traders = [spawn_monitor(fun() -> exit({done, trade(Seed)}) end) || Seed <- [1, 2, 3, 4]],
    [receive {'DOWN', Monitor, process, _, {done, Totals}} -> Totals end || {_, Monitor} <- Traders].

-spec trade(integer()) -> {integer(), integer()}.
trade(Seed) ->
    {ok, Book} = gen_statem:start_link(?MODULE, [], []),
    Place = fun(N) ->
        Hash = erlang:phash2({Seed, N}),
        Side = element(1 + Hash rem 2, {buy, sell}),
        gen_statem:call(Book, #order{side = Side, price = 900 + Hash div 2 rem 200, amount = 1 + Hash div 400 rem 50})
    end,
    lists:foreach(Place, lists:seq(1, 15000)),
    gen_statem:call(Book, close).

-spec callback_mode() -> state_functions.
callback_mode() -> state_functions.

-spec init([]) -> {ok, open, #book{}}.
init([]) -> {ok, open, #book{}}.

-spec open(gen_statem:event_type(), #order{} | close, #book{}) -> gen_statem:event_handler_result(open).
open({call, From}, close, #book{volume = Volume, trades = Trades}) ->
    {stop_and_reply, normal, {reply, From, {Volume, Trades}}};
open({call, From}, Order, Book) ->
    {keep_state, match(Order, Book), [{reply, From, ok}]}.

%% The keys of each side are ordered so that the best price is the smallest.
-spec match(#order{}, #book{}) -> #book{}.
match(#order{amount = 0}, Book) -> Book;
match(#order{side = Side, price = Price, amount = Amount} = Order, Book) ->
    {Own, Other, Key} = case Side of buy -> {#book.buy, #book.sell, -Price}; sell -> {#book.sell, #book.buy, Price} end,
    Offers = element(Other, Book),
    case gb_trees:is_empty(Offers) orelse gb_trees:take_smallest(Offers) of
        {Best, Waiting, Rest} when Best =< -Key ->
            {{value, Offered}, Others} = queue:out(Waiting),
            Traded = min(Offered, Amount),
            Left = if Offered > Traded -> queue:in_r(Offered - Traded, Others); true -> Others end,
            Levels = case queue:is_empty(Left) of true -> Rest; false -> gb_trees:insert(Best, Left, Rest) end,
            Counted = Book#book{volume = Book#book.volume + Traded, trades = Book#book.trades + 1},
            match(Order#order{amount = Amount - Traded}, setelement(Other, Counted, Levels));
        _ ->
            Level = case gb_trees:lookup(Key, element(Own, Book)) of {value, Queue} -> Queue; none -> queue:new() end,
            setelement(Own, Book, gb_trees:enter(Key, queue:in(Amount, Level), element(Own, Book)))
    end.
