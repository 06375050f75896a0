%% Compiles a script's source as erlc would, but from memory and with escript's liberties: a #! line, no
%% -module and no export of the entry point.
-module(clause_source).
-export([compile/4, forms/3, consult/1, terms/2, read/1, parse/2, plain/1, parse_transform/2, format_error/1]).

-define(MOST_MEGABYTES, 64).

-type function_name() :: {atom(), arity()}.
-type form() :: erl_parse:abstract_form() | erl_parse:form_info().

%% The first of EntryPoints that the source defines is exported. Options are the compiler's.
-spec compile(file:filename(), binary(), [function_name()], [compile:option()]) -> compile:comp_ret().
compile(File, Bytes, EntryPoints, Options) ->
    {Forms, Features} = forms(File, Bytes, []),
    Complete = export_entry_point(name_module(File, Forms), EntryPoints),
    compile:forms(Complete, [no_docs, {source, File}, {features, Features} | Options]).

%% Of the compiler's options, those for macros, include directories, features and determinism count.
-spec forms(file:filename(), binary(), [compile:option()]) -> {[form()], Features :: [atom()]}.
forms(File, Bytes, _Options) when byte_size(Bytes) > ?MOST_MEGABYTES bsl 20 ->
    %% With a line the compiler would quote it, and that may be all of the source.
    refusal(File, none, too_large);
forms(File, Bytes, Options) ->
    case text(Bytes) of
        {FirstLine, {ok, Text}} ->
            preprocess(File, FirstLine, Text, Options);
        {FirstLine, {error, TextBefore}} ->
            refusal(File, FirstLine + length([C || C <- TextBefore, C =:= $\n]), not_utf8)
    end.

-spec refusal(file:filename(), pos_integer() | none, not_utf8 | too_large) -> {[form()], []}.
refusal(File, Line, Reason) ->
    {[{attribute, erl_anno:new(1), file, {File, 1}}, {error, {Line, ?MODULE, Reason}}], []}.

%% These three end the program if they fail.

-spec read(file:filename()) -> binary().
read(File) -> clause_failure:check("read", File, file:read_file(File)).

-spec consult(file:filename()) -> [term()].
consult(File) -> terms(File, read(File)).

-spec terms(file:filename(), binary()) -> [term()].
terms(File, Bytes) -> clause_failure:check(parse(File, Bytes)).

-spec parse(file:filename(), binary()) -> {ok, [term()]} | {error, unicode:chardata()}.
parse(File, Bytes) ->
    case text(Bytes) of
        {FirstLine, {ok, Text}} -> parse_terms(File, Text, FirstLine, []);
        {_, {error, _}} -> {error, io_lib:format("~ts: ~s", [File, format_error(not_utf8)])}
    end.

-spec parse_terms(file:filename(), string() | eof, erl_anno:location(), [term()]) ->
          {ok, [term()]} | {error, unicode:chardata()}.
parse_terms(File, Text, Line, Earlier) ->
    {Scanned, Rest} = scan(fun(State, Input) -> erl_scan:tokens(State, Input, Line) end, [], Text),
    maybe
        {ok, Tokens, NextLine} ?= Scanned,
        {ok, Term} ?= erl_parse:parse_term(Tokens),
        parse_terms(File, Rest, NextLine, [Term | Earlier])
    else
        {eof, _} -> {ok, lists:reverse(Earlier)};
        Failure ->
            {Where, Module, Problem} = element(2, Failure),
            {error, io_lib:format("~ts:~w: ~ts", [File, Where, Module:format_error(Problem)])}
    end.

-spec text(binary()) -> {FirstLine :: pos_integer(), {ok | error, string()}}.
text(Bytes) ->
    {FirstLine, Source} = skip_shebang(plain(Bytes)),
    {FirstLine, decode(Source)}.

-spec format_error(not_utf8 | too_large) -> string().
format_error(too_large) ->
    lists:concat(["the source is larger than the limit of ", ?MOST_MEGABYTES, " MB"]);
format_error(not_utf8) ->
    "cannot translate from UTF-8; save the file as UTF-8, or start it with \"%% coding: latin-1\"".

%% As an editor for Unix would have saved it.
-spec plain(binary()) -> binary().
plain(Bytes) -> with_plain_line_ends(without_byte_order_mark(Bytes)).

%% A mark names the encoding, so the text is made UTF-8.
-spec without_byte_order_mark(binary()) -> binary().
without_byte_order_mark(Bytes) ->
    {Encoding, Size} = unicode:bom_to_encoding(Bytes),
    Rest = binary_part(Bytes, Size, byte_size(Bytes) - Size),
    case Size > 0 andalso unicode:characters_to_binary(Rest, Encoding) of
        Utf8 when is_binary(Utf8) -> Utf8;
        _ -> Rest
    end.

%% A string of several lines then means the same however the file was saved.
-spec with_plain_line_ends(binary()) -> binary().
with_plain_line_ends(Bytes) ->
    binary:replace(Bytes, [<<"\r\n">>, <<"\r">>], <<"\n">>, [global]).

-spec skip_shebang(binary()) -> {pos_integer(), binary()}.
skip_shebang(<<"#!", _/binary>> = Bytes) -> {2, iolist_to_binary(tl(binary:split(Bytes, <<"\n">>)))};
skip_shebang(Bytes) -> {1, Bytes}.

-spec decode(binary()) -> {ok | error, string()}.
decode(Source) ->
    Encoding = case epp:read_encoding_from_binary(Source) of
                   none -> utf8;
                   Declared -> Declared
               end,
    case unicode:characters_to_list(Source, Encoding) of
        {_Failure, TextBefore, _Rest} -> {error, TextBefore};
        Text -> {ok, Text}
    end.

-spec preprocess(file:filename(), pos_integer(), string(), [compile:option()]) -> {[form()], [atom()]}.
preprocess(File, FirstLine, Text, Options) ->
    {ok, {Features, IsReservedWord}} = erl_features:init_parse_state(Options, fun erl_scan:f_reserved_word/1),
    Module = default_module(File),
    Macros = [Name || {d, Name} <- Options] ++ [{Name, Value} || {d, Name, Value} <- Options],
    Device = spawn_link(fun() -> serve(Text) end),
    {ok, Forms, Extra} =
        epp:parse_file(File, [{fd, Device},
                              {location, {FirstLine, 1}},
                              {includes, [".", filename:dirname(File) | [Folder || {i, Folder} <- Options]]},
                              {macros, [{'MODULE', Module, redefine},
                                        {'MODULE_STRING', atom_to_list(Module), redefine} | Macros]},
                              {features, Features},
                              {deterministic, lists:member(deterministic, Options)},
                              {reserved_word_fun, IsReservedWord},
                              extra]),
    Device ! stop,
    %% With that option the forms do not tell where a header is, so the caller looks for errors without it.
    IsMarked = fun(Header) -> lists:member(deterministic, Options) orelse has_utf8_mark(Header) end,
    {mend(Forms, File, IsMarked), proplists:get_value(features, Extra)}.

%% For `clause compile`, where the compiler reads the source itself.
-spec parse_transform([form()], [compile:option()]) -> [form()].
parse_transform(Forms, _Options) -> mend(Forms, "", fun has_utf8_mark/1).

%% For the files that epp reads itself. It reports a byte order mark as an illegal character, and reads on.
-spec mend([form()], file:filename(), fun((file:filename()) -> boolean())) -> [form()].
mend([{attribute, _, file, {File, _}} = Form | Forms], _, IsMarked) ->
    [Form | mend(Forms, File, IsMarked)];
mend([{error, {{1, 1}, erl_scan, {illegal, character}}} = Error | Forms], File, IsMarked) ->
    [Error || not IsMarked(File)] ++ mend(Forms, File, IsMarked);
mend([{error, {Where, file_io_server, invalid_unicode}}, {error, {_, epp, cannot_parse}} | Forms], File, IsMarked) ->
    [{error, {Where, ?MODULE, not_utf8}} | mend(Forms, File, IsMarked)];
mend([{error, {{1, 1}, epp, cannot_parse}} | Forms], File, IsMarked) ->
    [{error, {{1, 1}, ?MODULE, not_utf8}} | mend(Forms, File, IsMarked)];
mend([Form | Forms], File, IsMarked) ->
    [Form | mend(Forms, File, IsMarked)];
mend([], _, _) ->
    [].

-spec has_utf8_mark(file:filename()) -> boolean().
has_utf8_mark(File) ->
    case file:read_file(File) of
        {ok, <<16#FEFF/utf8, _/binary>>} -> true;
        _ -> false
    end.

%% As much of a file's I/O server as epp needs. Its search for a coding comment finds an empty file.
-spec serve(string() | eof) -> ok.
serve(Text) ->
    receive
        {file_request, From, Tag, {position, _}} ->
            From ! {file_reply, Tag, {ok, 0}},
            serve(Text);
        {io_request, From, Tag, Request} ->
            {Reply, Rest} = answer(Request, Text),
            From ! {io_reply, Tag, Reply},
            serve(Rest);
        stop ->
            ok
    end.

-spec answer(term(), string() | eof) -> {term(), string() | eof}.
answer({get_until, _Encoding, _Prompt, Module, Function, Arguments}, Text) ->
    scan(fun(State, Input) -> apply(Module, Function, [State, Input | Arguments]) end, [], Text);
answer({get_chars, _Encoding, _Prompt, _Count}, Text) -> {eof, Text};
answer(getopts, Text) -> {[{binary, false}, {encoding, unicode}], Text};
answer({setopts, _Options}, Text) -> {ok, Text}.

-spec scan(fun((term(), string() | eof) -> tuple()), term(), string() | eof) -> {term(), string() | eof}.
scan(Scanner, State, Input) ->
    case Scanner(State, Input) of
        {done, Result, Rest} -> {Result, Rest};
        {more, Next} -> scan(Scanner, Next, eof)
    end.

%% The suffix keeps a script named lists.erl from replacing that module.
-spec default_module(file:filename()) -> module().
default_module(File) ->
    Name = [C || C <- lists:sublist(filename:rootname(filename:basename(File)), 200), C >= $\s, C < 127],
    list_to_atom(Name ++ "__escript").

-spec name_module(file:filename(), [form(), ...]) -> [form(), ...].
name_module(File, [{attribute, Anno, file, _} = FileAttribute | Rest] = Forms) ->
    case lists:any(fun is_module_attribute/1, Rest) of
        true -> Forms;
        false -> [FileAttribute, {attribute, Anno, module, default_module(File)} | Rest]
    end.

-spec export_entry_point([form()], [function_name()]) -> [form()].
export_entry_point(Forms, EntryPoints) ->
    Defined = [{Name, Arity} || {function, _, Name, Arity, _} <- Forms],
    Exported = [Function || {attribute, _, export, Functions} <- Forms, Function <- Functions],
    {Before, [{attribute, Anno, module, _} = Module | After]} =
        lists:splitwith(fun(Form) -> not is_module_attribute(Form) end, Forms),
    Entry = lists:sublist([Function || Function <- EntryPoints, lists:member(Function, Defined)], 1),
    Before ++ [Module, {attribute, Anno, export, Entry -- Exported} | After].

-spec is_module_attribute(form()) -> boolean().
is_module_attribute({attribute, _, module, _}) -> true;
is_module_attribute(_) -> false.
