%% OTP's own database, in memory.
-module(ledger).
-export([main/1]).

-record(account, {owner :: atom(), balance :: integer()}).

-spec main([string()]) -> stopped.
main(_Args) ->
    ok = mnesia:start(),
    mnesia:create_table(account, [{attributes, record_info(fields, account)}]),
    [mnesia:dirty_write(#account{owner = Owner, balance = 100})
     || Owner <- [ada, joe]],
    [io:format("~p pays ~b: ~p~n", [From, Sum, transfer(From, To, Sum)])
     || {From, To, Sum} <- [{ada, joe, 30}, {joe, ada, 500}, {joe, ada, 5}]],
    io:format("~p~n", [lists:sort(ets:tab2list(account))]),
    mnesia:stop().

-spec transfer(atom(), atom(), pos_integer()) -> {atomic | aborted, term()}.
transfer(From, To, Sum) ->
    mnesia:transaction(fun() -> add(To, Sum), add(From, -Sum) end).

-spec add(atom(), integer()) -> ok.
add(Owner, Sum) ->
    [#account{balance = Balance} = Account] = mnesia:read(account, Owner),
    Balance + Sum >= 0 orelse mnesia:abort(overdrawn),
    mnesia:write(Account#account{balance = Balance + Sum}).
