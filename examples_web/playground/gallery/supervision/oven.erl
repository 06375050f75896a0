%% It bakes one loaf at a time, so the bakers wait in its message queue.
-module(oven).
-behaviour(gen_server).
-export([start_link/0, bake/0, loaves/0]).
-export([init/1, handle_call/3, handle_cast/2]).

-type count() :: non_neg_integer().

-spec start_link() -> gen_server:start_ret().
start_link() -> gen_server:start_link({local, oven}, ?MODULE, 0, []).

-spec bake() -> count().
bake() -> gen_server:call(oven, bake, infinity).

-spec loaves() -> count().
loaves() -> gen_server:call(oven, loaves, infinity).

-spec init(count()) -> {ok, count()}.
init(Loaves) -> {ok, Loaves}.

-spec handle_call(bake | loaves, gen_server:from(), count()) -> {reply, count(), count()}.
handle_call(bake, _From, Loaves) ->
    timer:sleep(500),
    {reply, Loaves + 1, Loaves + 1};
handle_call(loaves, _From, Loaves) ->
    {reply, Loaves, Loaves}.

-spec handle_cast(term(), count()) -> {stop, term(), count()}.
handle_cast(Reason, Loaves) -> {stop, Reason, Loaves}.
