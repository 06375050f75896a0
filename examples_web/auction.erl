-module(auction).
-behaviour(gen_server).
-export([start_link/0, init/1, handle_call/3, handle_cast/2, handle_info/2]).

-define(QUIET_MILLISECONDS, 10_000).

-type state() :: #{best := number(), bidder => binary()}.

-spec start_link() -> gen_server:start_ret().
start_link() ->
    gen_server:start_link({local, ?MODULE}, ?MODULE, [], []).

-spec init([]) -> {ok, state()}.
init([]) ->
    {ok, #{best => 0}}.

-spec handle_call({bid, binary(), number()}, gen_server:from(), state()) -> {reply, tuple(), state(), timeout()}.
handle_call({bid, Name, Amount}, _From, #{best := Best}) when Amount > Best ->
    announce("~ts bids ~p.", [Name, Amount]),
    {reply, {accepted, Amount}, #{best => Amount, bidder => Name}, ?QUIET_MILLISECONDS};
handle_call({bid, _Name, _Amount}, _From, #{best := Best} = State) ->
    {reply, {too_low, Best}, State, ?QUIET_MILLISECONDS}.

-spec handle_cast(term(), state()) -> {noreply, state(), timeout()}.
handle_cast(_Request, State) ->
    {noreply, State, ?QUIET_MILLISECONDS}.

-spec handle_info(term(), state()) -> {noreply, state()}.
handle_info(timeout, #{best := Best, bidder := Name}) ->
    announce("Sold to ~ts for ~p. The next lot is open.", [Name, Best]),
    {noreply, #{best => 0}};
handle_info(_Other, State) ->
    {noreply, State}.

-spec announce(io:format(), [term()]) -> term().
announce(Format, Arguments) ->
    js:call(announce, [unicode:characters_to_binary(io_lib:format(Format, Arguments))]).
