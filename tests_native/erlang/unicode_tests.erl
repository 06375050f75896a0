%% Converting character data. The hash is over what becomes of generated data, much of it invalid.
-module(unicode_tests).
-export([main/1]).

main(_) ->
    "a€b" = unicode:characters_to_list([<<$a, 226>>, [<<130>>] | <<172, $b>>]),
    <<"åb"/utf8>> = unicode:characters_to_binary([<<229>>, $b], latin1),
    "a" = unicode:characters_to_list(<<0, $a>>, utf16),
    {error, "a", [[16#110000, $b], $c]} = unicode:characters_to_list([$a, [16#110000, $b], $c]),
    {error, <<"a">>, [<<255>>, $b]} = unicode:characters_to_binary([<<$a, 255>>, $b]),
    {incomplete, "a", <<226, 130>>} = unicode:characters_to_list([<<$a, 226>>, <<130>>]),
    [true, false, false] = [unicode:bin_is_7bit(Term) || Term <- [<<127>>, <<128>>, "a"]],
    long(),
    rand:seed(exsss, 3),
    Outcomes = [outcome(Convert, Data, Encoding)
                || _ <- lists:seq(1, 1500), Data <- [data(2)], Encoding <- [unicode, latin1],
                   Convert <- [characters_to_list, characters_to_binary]],
    io:format("unicode: ~b~n", [erlang:phash2(Outcomes)]).

%% Portions end in the middle of characters.
long() ->
    Characters = lists:append(lists:duplicate(40000, "aå€😀")),
    Binary = unicode:characters_to_binary(Characters),
    Binary = << <<Character/utf8>> || Character <- Characters >>,
    Characters = unicode:characters_to_list([Binary, []]),
    {error, Binary, [[-1], $a]} = unicode:characters_to_binary([[Binary, -1], $a]).

outcome(Convert, Data, Encoding) ->
    try unicode:Convert(Data, Encoding) catch error:Reason -> Reason end.

data(Depth) -> [piece(Depth) || _ <- lists:seq(2, rand:uniform(5))] ++ pick([[], [], [], bytes()]).

piece(Depth) ->
    case rand:uniform(40) of
        1 -> pick([atom, <<1:1>>, -1, 16#D800, 1 bsl 70]);
        N when N < 12 -> pick([$a, 229, 8364, 16#10FFFF]);
        N when N < 20, Depth > 0 -> data(Depth - 1);
        _ -> bytes()
    end.

bytes() ->
    list_to_binary([pick(["a", "abcdefghi", [195, 165], [226, 130, 172], [226], [130], [130, 172], [240, 159]])
                    || _ <- lists:seq(2, rand:uniform(3))]).

pick(Choices) -> lists:nth(rand:uniform(length(Choices)), Choices).
