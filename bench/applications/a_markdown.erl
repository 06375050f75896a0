%% Renders a subset of Markdown as HTML, by matching binaries and building iolists.
-module(a_markdown).
-export([run/0]).

-spec run() -> {integer(), integer()}.
run() ->
    Html = iolist_to_binary(blocks(binary:split(document(), <<"\n">>, [global]))),
    {byte_size(Html), erlang:crc32(Html)}.

-spec document() -> binary().
document() ->
    iolist_to_binary(
      [[<<"## Section ">>, integer_to_binary(N), <<"\n\nSome *emphasised* and **strong** text, with `a < b` and a\n"
          "[link to a café](https://example.org/page?a=1&b=2) that goes on for \"quite\" a while.\n\n"/utf8>>,
        [<<"- item with *stress* number ", ($0 + Item), "\n">> || Item <- lists:seq(1, 4)], <<"\n">>]
       || N <- lists:seq(1, 9000)]).

-spec blocks([binary()]) -> iolist().
blocks([]) -> [];
blocks([<<>> | Lines]) -> blocks(Lines);
blocks([<<"## ", Title/binary>> | Lines]) -> [element_of(<<"h2">>, inline(Title)) | blocks(Lines)];
blocks([<<"- ", _/binary>> | _] = Lines) ->
    {Items, Rest} = lists:splitwith(fun(<<"- ", _/binary>>) -> true; (_) -> false end, Lines),
    [element_of(<<"ul">>, [element_of(<<"li">>, inline(Item)) || <<"- ", Item/binary>> <- Items]) | blocks(Rest)];
blocks(Lines) ->
    {Paragraph, Rest} = lists:splitwith(fun(Line) -> Line =/= <<>> end, Lines),
    [element_of(<<"p">>, inline(iolist_to_binary(lists:join($\s, Paragraph)))) | blocks(Rest)].

-spec inline(binary()) -> iolist().
inline(Text) -> inline(Text, <<>>).

-spec inline(binary(), binary()) -> iolist().
inline(<<>>, Plain) -> [Plain];
inline(<<"**", Rest/binary>>, Plain) -> [Plain | span(<<"strong">>, <<"**">>, Rest)];
inline(<<"*", Rest/binary>>, Plain) -> [Plain | span(<<"em">>, <<"*">>, Rest)];
inline(<<"`", Rest/binary>>, Plain) -> [Plain | span(<<"code">>, <<"`">>, Rest)];
inline(<<"[", Rest/binary>>, Plain) ->
    [Label, Tail] = binary:split(Rest, <<"](">>),
    [Address, After] = binary:split(Tail, <<")">>),
    [Plain, <<"<a href=\"">>, inline(Address), <<"\">">>, inline(Label), <<"</a>">> | inline(After)];
inline(<<C/utf8, Rest/binary>>, Plain) -> inline(Rest, <<Plain/binary, (escape(C))/binary>>).

-spec span(binary(), binary(), binary()) -> iolist().
span(Tag, Closer, Text) ->
    [Inside, After] = binary:split(Text, Closer),
    [element_of(Tag, inline(Inside)) | inline(After)].

-spec escape(char()) -> binary().
escape($<) -> <<"&lt;">>;
escape($&) -> <<"&amp;">>;
escape($") -> <<"&quot;">>;
escape(C) -> <<C/utf8>>.

-spec element_of(binary(), iodata()) -> iolist().
element_of(Tag, Contents) -> [$<, Tag, $>, Contents, <<"</">>, Tag, $>].
