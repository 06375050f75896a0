%% What the file of a program holds, be that source, a .beam file or an escript; or what is wrong with it.
-module(clause_program_file).
-export([read/1, examine/1, module_in/2, unzip/1, files_in/2, entry_points/0, entry_point/2]).
-export_type([form/0]).

-include_lib("kernel/include/file.hrl").

-type form() :: {beam | archive, binary()}.
-type outcome(Value) :: {ok, Value} | {error, Message :: unicode:chardata()}.

-define(MOST_MEGABYTES, 256).

%% "-" is standard input. Source is compiled, which makes standard error the caller's group leader.
-spec read(file:filename()) -> outcome(form()) | {unreadable, Message :: unicode:chardata()}.
read(File) ->
    maybe
        {ok, Contents} ?= contents_of(File),
        case after_header(Contents) of
            <<"PK", 3, 4, _/binary>> when File =:= "-" -> {error, "An archive cannot be run from standard input"};
            <<"PK", 3, 4, _/binary>> = Zip -> {ok, {archive, Zip}};
            <<"FOR1", _/binary>> = Beam -> {ok, {beam, Beam}};
            <<16#1F, 16#8B, _/binary>> = CompressedBeam -> {ok, {beam, CompressedBeam}};
            _ -> compile(File, Contents)
        end
    end.

-spec contents_of(file:filename()) -> outcome(binary()) | {unreadable, unicode:chardata()}.
contents_of("-") ->
    Options = [Option || {Name, _} = Option <- io:getopts(), Name =:= binary orelse Name =:= encoding],
    ok = io:setopts([binary, {encoding, latin1}]),
    Outcome = read_input(<<>>),
    ok = io:setopts(Options),
    Outcome;
contents_of(File) ->
    case prim_file:read_file_info(File) of
        {ok, #file_info{size = Size}} when Size > ?MOST_MEGABYTES bsl 20 -> too_large(File);
        %% A missing file is opened too: that is how the WASI host learns of a path that is not shared.
        _ -> read_file(File)
    end.

-spec read_file(file:filename()) -> {ok, binary()} | {unreadable, unicode:chardata()}.
read_file(File) ->
    maybe
        {error, Reason} ?= file:read_file(File),
        {unreadable, io_lib:format("Failed to open file: ~ts: ~ts", [File, file:format_error(Reason)])}
    end.

-spec read_input(binary()) -> outcome(binary()) | {unreadable, unicode:chardata()}.
read_input(Earlier) when byte_size(Earlier) > ?MOST_MEGABYTES bsl 20 ->
    too_large("standard input");
read_input(Earlier) ->
    case file:read(standard_io, 65536) of
        {ok, Chunk} -> read_input(<<Earlier/binary, Chunk/binary>>);
        eof -> {ok, Earlier};
        {error, Reason} -> {unreadable, io_lib:format("Failed to read standard input: ~ts", [file:format_error(Reason)])}
    end.

-spec too_large(file:filename()) -> outcome(none()).
too_large(File) ->
    refusal("~ts is larger than the limit of ~w MB", [File, ?MOST_MEGABYTES]).

%% An escript's header is a #! line and comments.
-spec after_header(binary()) -> binary().
after_header(<<First, _/binary>> = Contents) when First =:= $#; First =:= $% ->
    case binary:split(Contents, <<"\n">>) of
        [_Line, Rest] -> after_header(Rest);
        [_Line] -> <<>>
    end;
after_header(Contents) ->
    Contents.

-spec compile(file:filename(), binary()) -> outcome(form()).
compile(File, Contents) ->
    %% The compiler reports to its group leader; standard output is for the program.
    group_leader(whereis(standard_error), self()),
    case filename:extension(File) =/= ".beam" andalso clause_source:compile(File, Contents, entry_points(), [report]) of
        {ok, _Module, Beam} -> {ok, {beam, Beam}};
        false -> refusal("~ts is not a BEAM file", [File]);
        error -> {error, "There were compilation errors."};
        killed -> {error, "The compiler ran out of memory."}
    end.

%% The name of the module, or why the loader would refuse it.
-spec examine(binary()) -> outcome(module()).
examine(<<16#1F, 16#8B, _/binary>> = Compressed) ->
    try clause:check_beam(zlib:gunzip(Compressed)) catch error:_ -> {error, "its compressed data is damaged"} end;
examine(Beam) ->
    clause:check_beam(Beam).

-spec unzip(binary()) -> outcome([{file:filename(), binary()}]).
unzip(Zip) ->
    case zip:extract(Zip, [memory]) of
        {ok, Files} -> {ok, Files};
        {error, bad_eocd} -> {error, "the archive is cut short"};
        {error, {File, bad_crc}} -> refusal("the archive is damaged at ~ts", [File]);
        {error, _} -> {error, "the archive is cut short or damaged"}
    end.

%% These two name the file in their message.

-spec module_in(file:filename(), binary()) -> outcome(module()).
module_in(File, Beam) -> naming(File, examine(Beam)).

-spec files_in(file:filename(), binary()) -> outcome([{file:filename(), binary()}]).
files_in(File, Zip) -> naming(File, unzip(Zip)).

-spec naming(file:filename(), outcome(Value)) -> outcome(Value).
naming(File, {error, Cause}) -> refusal("cannot load ~ts: ~ts", [File, Cause]);
naming(_File, Success) -> Success.

%% In order of preference.
-spec entry_points() -> [{atom(), 0 | 1}].
entry_points() ->
    [{main, 1}, {main, 0}, {start, 0}].

-spec entry_point(file:filename(), IsExported :: fun(({atom(), 0 | 1}) -> boolean())) -> outcome({atom(), 0 | 1}).
entry_point(File, IsExported) ->
    case lists:filter(IsExported, entry_points()) of
        [Entry | _] -> {ok, Entry};
        [] -> refusal("~ts exports none of main/1, main/0 and start/0", [File])
    end.

-spec refusal(io:format(), [term()]) -> outcome(none()).
refusal(Format, Arguments) ->
    {error, io_lib:format(Format, Arguments)}.
