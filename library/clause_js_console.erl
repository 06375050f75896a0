%% Standard input and output for one program of the JavaScript API. The I/O server is OTP's `group`, which
%% also serves `user`; the program's leader is its driver, as `user_drv` is there.
-module(clause_js_console).
-export([open/1, device/1, handle/2]).

-export_type([console/0]).

-record(console, {channel :: clause_js:channel(),
                  device :: pid(),
                  encoding = unicode :: unicode | latin1,
                  input = idle :: idle | awaited | ended,
                  %% The first bytes of a character whose others have not come.
                  partial = <<>> :: binary()}).

-opaque console() :: #console{}.

-spec open(clause_js:channel()) -> console().
open(Channel) ->
    put(?MODULE, Channel),
    _ = logger:add_handler_filter(default, ?MODULE, {fun divert_report/2, []}),
    #console{channel = Channel, device = group:start(self())}.

-spec device(console()) -> pid().
device(#console{device = Device}) ->
    Device.

-spec handle(term(), console()) -> console().
handle({Device, {put_chars_sync, Encoding, Chars, From}}, #console{device = Device} = Console) ->
    Device ! {reply, From, write(Encoding, Chars, Console)},
    Console;
handle({Device, {put_ansi_sync, Options, Ansi, From}}, #console{device = Device} = Console) ->
    Reply = try
                write(unicode, io_ansi:format([Ansi], [], [{reset, false} | Options]), Console)
            catch
                error:_ -> {error, {put_ansi, unicode, Ansi}}
            end,
    Device ! {reply, From, Reply},
    Console;
handle({Device, {requests, Requests}}, #console{device = Device} = Console) ->
    _ = [write(Encoding, Chars, Console) || {put_chars, Encoding, Chars} <- Requests],
    Console;
handle({Device, read, _Count}, #console{device = Device, input = idle} = Console) ->
    read(Console);
handle({Device, read, _Count}, #console{device = Device, input = ended} = Console) ->
    Device ! {self(), eof},
    Console;
handle({input, Payload}, #console{input = awaited} = Console) ->
    take_input(clause_js:decode(Payload), Console#console{input = idle});
handle({Device, set_unicode_state, IsUnicode}, #console{device = Device, encoding = Before} = Console) ->
    Device ! {self(), set_unicode_state, Before =:= unicode},
    Console#console{encoding = if IsUnicode -> unicode; true -> latin1 end};
handle({Device, Question}, #console{device = Device} = Console) when is_atom(Question) ->
    Device ! {self(), Question, answer(Question, Console)},
    Console;
handle(_Other, Console) ->
    Console.

-spec answer(atom(), console()) -> term().
answer(get_unicode_state, #console{encoding = Encoding}) -> Encoding =:= unicode;
answer(get_terminal_state, _Console) -> #{stdin => false, stdout => false, stderr => false};
answer(_Geometry, _Console) -> {error, enotsup}.

-spec write(unicode | latin1, term(), console()) -> ok | {error, term()}.
write(Encoding, Chars, #console{channel = Channel, encoding = Wanted}) ->
    try <<_/binary>> = convert(Chars, Encoding, Wanted) of
        <<>> -> ok;
        Bytes -> clause_js:emit(Channel, {output, Bytes})
    catch
        error:_ -> {error, {put_chars, Encoding, Chars}}
    end.

-spec convert(unicode:chardata(), unicode | latin1, unicode | latin1) -> binary() | tuple().
convert(Chars, unicode, latin1) ->
    << <<(to_latin1(Char))/binary>> || Char <- unicode:characters_to_list(Chars) >>;
convert(Chars, From, To) ->
    unicode:characters_to_binary(Chars, From, To).

-spec to_latin1(char()) -> binary().
to_latin1(Char) when Char < 256 -> <<Char>>;
to_latin1(Char) -> <<"\\x{", (integer_to_binary(Char, 16))/binary, "}">>.

-spec read(console()) -> console().
read(#console{channel = Channel} = Console) ->
    clause_js:emit(Channel, {read, clause_js:return_address(input)}),
    Console#console{input = awaited}.

%% As with `user`, input that is not UTF-8 turns the device to Latin-1.
-spec take_input(binary() | null | eio, console()) -> console().
take_input(null, #console{device = Device} = Console) ->
    Device ! {self(), eof},
    Console#console{input = ended};
take_input(eio, #console{device = Device} = Console) ->
    Device ! {self(), {error, eio}},
    Console#console{input = ended};
take_input(Bytes, #console{device = Device, encoding = Encoding, partial = Partial} = Console) ->
    Give = fun(<<>>, Rest) -> read(Console#console{partial = Rest});
              (Text, Rest) -> Device ! {self(), {data, Text}}, Console#console{partial = Rest}
           end,
    case unicode:characters_to_binary(<<Partial/binary, Bytes/binary>>, Encoding, unicode) of
        {incomplete, Text, Rest} -> Give(Text, Rest);
        {error, _Text, _Rest} -> take_input(Bytes, Console#console{encoding = latin1});
        Text -> Give(Text, <<>>)
    end.

%% What the default handler would print about a program goes to that program's output.
-spec divert_report(logger:log_event(), []) -> stop | ignore.
divert_report(#{meta := Meta} = Event, []) ->
    maybe
        #{gl := Leader} ?= Meta,
        true ?= clause_js_program:is_leader(Leader),
        {_, Channel} ?= process_info(Leader, {dictionary, ?MODULE}),
        true ?= is_integer(Channel) andalso lists:prefix(maps:get(domain, Meta, []), [otp, sasl]),
        {ok, #{config := #{type := standard_io}, formatter := {Formatter, Config}}} ?=
            logger:get_handler_config(default),
        clause_js:emit(Channel, {output, unicode:characters_to_binary(Formatter:format(Event, Config))}),
        stop
    else
        _ -> ignore
    end.
