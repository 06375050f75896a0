%% Open Compiled and put the cursor in escape/5, to see its BEAM code
%% and the WebAssembly that Clause makes of it.
-module(mandelbrot).
-export([main/1]).

-define(SHADES, ~" .,:-=+*#%").

-spec main([string()]) -> ok.
main(_Args) ->
    Parent = self(),
    Rows = [spawn(fun() -> Parent ! {self(), row(Y / 8)} end)
            || Y <- lists:seq(-9, 9)],
    io:put_chars([receive {Row, Text} -> [Text, $\n] end || Row <- Rows]).

-spec row(float()) -> string().
row(Y) ->
    [shade(escape(X / 20, Y, 0.0, 0.0, 0)) || X <- lists:seq(-42, 14)].

-spec escape(float(), float(), float(), float(), integer()) -> integer().
escape(X, Y, Re, Im, Steps) when Steps < 1000, Re * Re + Im * Im < 4.0 ->
    escape(X, Y, Re * Re - Im * Im + X, 2.0 * Re * Im + Y, Steps + 1);
escape(_X, _Y, _Re, _Im, Steps) ->
    Steps.

-spec shade(integer()) -> char().
shade(1000) -> $@;
shade(Steps) -> binary:at(?SHADES, min(Steps div 2, 9)).
