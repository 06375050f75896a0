%% Drivers and NIFs that are written in JavaScript. The runtime goes on here where it has to wait for one.
-module(clause_js_native).
%% For JavaScript to call.
-export([add_driver/1, set_nifs/2]).
%% For the runtime to call.
-export([nif/2, control/3, call/3]).

%% False if the name is taken.
-spec add_driver(binary()) -> boolean().
add_driver(_Name) ->
    erlang:nif_error(notsup).

%% An arity of -1 stands for all. The functions are bound when the module next calls load_nif.
-spec set_nifs(module(), [{atom(), -1 | arity(), non_neg_integer()}]) -> ok.
set_nifs(Module, Functions) ->
    forget_nifs(Module),
    lists:foreach(fun({Name, Arity, Number}) -> add_nif(Module, Name, Arity, Number) end, Functions).

-spec nif(non_neg_integer(), [term()]) -> term().
nif(Number, Arguments) ->
    js:invoke({nif, Number, Arguments}).

-spec control(port(), non_neg_integer(), binary()) -> binary() | [byte()].
control(Port, Operation, Data) ->
    js:invoke({control, Port, Operation, Data}).

-spec call(port(), non_neg_integer(), term()) -> {ok, term()}.
call(Port, Operation, Data) ->
    {ok, js:invoke({call, Port, Operation, Data})}.

-spec forget_nifs(module()) -> ok.
forget_nifs(_Module) ->
    erlang:nif_error(notsup).

-spec add_nif(module(), atom(), -1 | arity(), non_neg_integer()) -> ok.
add_nif(_Module, _Name, _Arity, _Number) ->
    erlang:nif_error(notsup).
