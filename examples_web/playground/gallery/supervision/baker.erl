%% Kneads a loaf now and then, and takes it to the oven.
-module(baker).
-behaviour(gen_server).
-export([start_link/1, init/1, handle_call/3, handle_cast/2, handle_info/2]).

-spec start_link(atom()) -> gen_server:start_ret().
start_link(Name) ->
    gen_server:start_link({local, Name}, ?MODULE, Name, []).

-spec init(atom()) -> {ok, atom(), timeout()}.
init(Name) ->
    io:format("~p starts work as ~p.~n", [Name, self()]),
    {ok, Name, kneading_time()}.

-spec handle_info(term(), atom()) -> {noreply, atom(), timeout()}.
handle_info(_Timeout, Name) ->
    oven:bake(),
    {noreply, Name, kneading_time()}.

-spec handle_call(term(), gen_server:from(), atom()) -> {reply, atom(), atom(), timeout()}.
handle_call(_Request, _From, Name) ->
    {reply, Name, Name, kneading_time()}.

-spec handle_cast(term(), atom()) -> {stop, term(), atom()}.
handle_cast(Reason, Name) ->
    {stop, Reason, Name}.

-spec kneading_time() -> timeout().
kneading_time() ->
    rand:uniform(600).
