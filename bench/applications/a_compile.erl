%% Scans, parses and compiles a generated module of some 400 lines.
-module(a_compile).
-export([run/0]).

-spec run() -> integer().
run() ->
    Source = ["-module(generated).\n-compile([export_all, nowarn_export_all]).\n-record(item, {key, count = 0}).\n"
              | [function(N) || N <- lists:seq(1, 40)]],
    {ok, Tokens, _} = erl_scan:string(lists:flatten(Source)),
    {ok, generated, Beam} = compile:forms(forms(Tokens, [])),
    {ok, {_, [{exports, Exports}]}} = beam_lib:chunks(Beam, [exports]),
    length(Exports).

-spec function(integer()) -> io_lib:chars().
function(N) ->
    io_lib:format("f~b(<<Size:16, Key:Size/binary, Rest/binary>>, #{items := Items} = State) ->\n"
                  "    case lists:keyfind(Key, #item.key, Items) of\n"
                  "        #item{count = Count} = Item when Count < ~b ->\n"
                  "            Others = [Other || Other <- Items, Other#item.key =/= Key],\n"
                  "            f~b(Rest, State#{items := [Item#item{count = Count + 1} | Others]});\n"
                  "        _ -> try {ok, binary_to_integer(Key) * ~b} catch error:Why -> {error, Why} end\n"
                  "    end;\n"
                  "f~b(_, State) ->\n"
                  "    receive {stop, Why} -> exit(Why) after 0 -> maps:map(fun(_, V) -> {V, ~b} end, State) end.\n",
                  [N, N * 3, max(1, N - 1), N, N, N]).

-spec forms([erl_scan:token()], [erl_scan:token()]) -> [erl_parse:abstract_form()].
forms([], []) -> [];
forms([{dot, _} = Dot | Tokens], Seen) ->
    {ok, Form} = erl_parse:parse_form(lists:reverse(Seen, [Dot])),
    [Form | forms(Tokens, [])];
forms([Token | Tokens], Seen) -> forms(Tokens, [Token | Seen]).
