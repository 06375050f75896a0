%% Everyday builtins and libraries, each at a usual size and at ten times that.
-module(f_library).
-export([lines/0, log/2]).

-type run() :: fun(() -> term()).

-spec lines() -> [{string(), fun(() -> run())}].
lines() ->
    [{lists:concat([Label, ", ", Size]), fun() -> features:repeat(max(1, Work div Size), Operation, Make(Size)) end}
     || {Label, Work, Operation, Make} <- operations(), Size <- [100, 1000]].

-spec operations() -> [{string(), pos_integer(), fun((term()) -> term()), fun((pos_integer()) -> term())}].
operations() ->
    [{"term_to_binary", 50000, fun(Term) -> byte_size(term_to_binary(Term)) end, fun records/1},
     {"binary_to_term", 50000, fun binary_to_term/1, fun(Size) -> term_to_binary(records(Size)) end},
     {"phash2", 100000, fun erlang:phash2/1, fun records/1},
     {"split a binary", 500000, fun(Text) -> binary:split(Text, ~" ", [global]) end, fun text/1},
     {"search a binary", 10000000, fun(Text) -> binary:match(Text, ~"1 2") end, fun text/1},
     {"check UTF-8", 1000000, fun unicode:characters_to_binary/1, fun scripts/1},
     {"decode UTF-8", 200000, fun unicode:characters_to_list/1, fun scripts/1},
     {"encode UTF-8", 200000, fun unicode:characters_to_binary/1, fun(Size) -> unicode:characters_to_list(scripts(Size)) end},
     {"make a map", 200000, fun(Keys) -> map_size(maps:from_keys(Keys, 1)) end, fun integers/1},
     {"fold a map", 500000, fun(Map) -> maps:fold(fun(Key, _, Sum) -> Sum + Key end, 0, Map) end, fun(Size) -> maps:from_keys(integers(Size), 1) end},
     {"subtract lists", 200000, fun(List) -> List -- lists:reverse(tl(List)) end, fun integers/1},
     {"merge lists", 1000000, fun(List) -> lists:merge(List, List) end, fun(Size) -> lists:sort(integers(Size)) end},
     {"fill a gb_tree", 100000, fun fill_tree/1, fun integers/1},
     {"multiply bignums", 200000, fun(Big) -> Big * (Big + 1) end, fun bignum/1},
     {"divide bignums", 200000, fun({Big, Divisor}) -> Big div Divisor end, fun(Size) -> {bignum(2 * Size), bignum(Size) + 2} end},
     {"write a bignum", 100000, fun integer_to_binary/1, fun bignum/1},
     {"write floats, short", 100000, fun(Floats) -> [float_to_binary(X, [short]) || X <- Floats] end, fun floats/1},
     {"write floats, fixed", 100000, fun(Floats) -> [float_to_binary(X, [{decimals, 2}]) || X <- Floats] end, fun floats/1},
     {"read floats", 100000, fun(Texts) -> [binary_to_float(Text) || Text <- Texts] end, fun(Size) -> [float_to_binary(X, [short]) || X <- floats(Size)] end},
     {"start and cancel timers", 50000, fun timers/1, fun integers/1},
     {"read persistent terms", 500000, fun(Keys) -> [persistent_term:get(Key) || Key <- Keys] end, fun persist/1},
     {"read the calendar", 100000, fun(List) -> length([calendar:local_time() || _ <- List]) end, fun integers/1},
     {"dets", 2000, fun dets/1, fun integers/1},
     {"log", 2000, fun(List) -> [logger:error("row ~b: ~p", [N, {ok, N}]) || N <- List] end, fun start_logging/1}].

-spec integers(pos_integer()) -> [non_neg_integer()].
integers(Size) -> [erlang:phash2(N, 100000) || N <- lists:seq(1, Size)].

-spec floats(pos_integer()) -> [float()].
floats(Size) -> [N / 7 || N <- integers(Size)].

-spec bignum(pos_integer()) -> pos_integer().
bignum(Bytes) -> binary:decode_unsigned(<< <<(erlang:phash2({N, Bytes}))>> || N <- lists:seq(1, Bytes)>>).

-spec text(pos_integer()) -> binary().
text(Size) -> << <<(integer_to_binary(N))/binary, "th ">> || N <- integers(Size)>>.

-spec scripts(pos_integer()) -> binary().
scripts(Size) -> binary:copy(~"Crème Ελλάς да 日本 ", Size div 2).

-spec records(pos_integer()) -> [map()].
records(Size) -> [#{id => N, name => ~"some name", tags => [a, {b, "text"}], score => N / 8} || N <- integers(Size)].

-spec fill_tree([integer()]) -> non_neg_integer().
fill_tree(Keys) -> gb_trees:size(lists:foldl(fun(Key, Tree) -> gb_trees:enter(Key, 1, Tree) end, gb_trees:empty(), Keys)).

-spec timers([non_neg_integer()]) -> non_neg_integer().
timers(Delays) ->
    Timers = [erlang:send_after(60000 + Delay, self(), late) || Delay <- Delays],
    length([Timer || Timer <- Timers, erlang:cancel_timer(Timer) =/= false]).

-spec persist(pos_integer()) -> [term()].
persist(Size) -> [{?MODULE, N} || N <- lists:seq(1, Size), persistent_term:put({?MODULE, N}, N) =:= ok].

-spec dets([integer()]) -> [[tuple()]].
dets(Keys) ->
    {ok, Table} = dets:open_file(?MODULE, [{file, "f_library.dets"}]),
    [ok = dets:insert(Table, {Key, Key}) || Key <- Keys],
    ok = dets:sync(Table),
    Found = [dets:lookup(Table, Key) || Key <- Keys],
    ok = dets:close(Table),
    ok = file:delete("f_library.dets"),
    Found.

-spec start_logging(pos_integer()) -> [non_neg_integer()].
start_logging(Size) ->
    _ = logger:remove_handler(default),
    _ = logger:add_handler(?MODULE, ?MODULE, #{}),
    integers(Size).

%% As a handler of logger, it formats each event and drops the text.
-spec log(logger:log_event(), logger:handler_config()) -> unicode:chardata().
log(Event, #{formatter := {Formatter, Settings}}) -> Formatter:format(Event, Settings).
