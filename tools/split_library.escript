#!/usr/bin/env escript
%%! +S 1 +sbwt none
%% split_library.escript ARCHIVE PACK...: splits the library archive into the packs that a page fetches, in the
%% formats of wasm_glue/web/assets/packs.hpp and beam_columns.hpp. The same input always gives the same bytes.
%% boot.pack comes first. An application that no pack is named after goes into others.pack.
-module(split_library).
-export([main/1]).

%% What booting loads, and then a script that starts a gen_server and prints. With erts and Clause's own modules.
-define(BOOT, "application application_controller application_master beam_lib binary code code_server edlin
    edlin_key epp erl_distribution erl_features erl_scan erl_signal_handler erpc error_handler error_logger ets
    file file_io_server file_server filename gb_sets gb_trees gen gen_event gen_server gen_statem global
    global_group group heart inet inet_config inet_db inet_parse inet_udp io io_lib io_lib_format io_lib_pretty
    kernel kernel_config kernel_refc lists logger logger_backend logger_config logger_filters logger_formatter
    logger_h_common logger_handler_watcher logger_olp logger_proxy logger_server logger_simple_h logger_std_h
    logger_sup maps net_kernel os peer prim_tty prim_tty_sighandler proc_lib proplists queue rand rpc
    standard_error supervisor supervisor_bridge unicode user_drv user_sup").
%% What most other programs use, the compiler too.
-define(COMMON, "orddict ordsets sets string unicode_util").
%% What many use, and what reports an error. With the header files of kernel and stdlib.
-define(FREQUENT, "array base64 calendar dict erl_error erl_erts_errors erl_posix_msg erl_stdlib_errors filelib json
    math raw_file_io re sys timer").
%% What reads and evaluates Erlang.
-define(LANGUAGE, "erl_anno erl_bits erl_eval erl_expand_records erl_internal erl_lint erl_parse eval_bits
    otp_internal").
%% The compiler's pack has what a plain compilation loads: these too, and not those.
-define(WITH_COMPILER, "clause_source digraph digraph_utils graph sofs").
-define(RARELY_COMPILING, "beam_disasm beam_doc beam_listing beam_ssa_check beam_ssa_lint beam_ssa_pp cerl_inline
    core_lint core_parse core_pp core_scan rec_env sys_core_fold_lists sys_core_inline sys_core_prepare
    sys_coverage sys_pre_attributes").
-define(FOR_PROJECTS, "clause_application clause_archive clause_build clause_bundle clause_command clause_home
    clause_linker clause_make clause_mix clause_project clause_settings").
-define(WITH_KERNEL, "clause_socket prim_net prim_socket socket_registry").
%% A block is unpacked at once. Larger ones compress better, which suits packs that are read from end to end.
-define(BLOCK_BYTES, 200_000).
-define(LARGE_BLOCK_BYTES, 1_500_000).
-define(RAW_DEFLATE_WINDOW, -15).

-define(TAG_U, 0).
-define(TAG_I, 1).
-define(TAG_A, 2).
-define(TAG_F, 5).
-define(TAG_Z, 7).

-define(OPCODES, 0).
-define(PIECES, 192).
-define(HEADERS, 193).
-define(LINES, 194).
-define(ATOMS, 195).
-define(LITERALS, 196).
-define(TYPES, 197).
-define(OTHER_CHUNKS, 198).
%% A table takes a column for each of its fields.
-define(IMPORTS, 200).
-define(EXPORTS, 203).
-define(FUNS, 206).
-define(OTHER_FILES, 255).

-type file() :: {Path :: binary(), Contents :: binary()}.
-type cell() :: {Column :: byte(), iodata()}.
-type code_state() :: #{atom() => non_neg_integer()}.

-spec main([string()]) -> ok.
main([Archive | Outputs]) ->
    Names = [list_to_atom(filename:basename(Output, ".pack")) || Output <- Outputs],
    Places = maps:from_list([{list_to_binary(Module ++ ".beam"), Pack}
                             || {Pack, Modules} <- [{boot, ?BOOT}, {common, ?COMMON}, {frequent, ?FREQUENT},
                                                    {language, ?LANGUAGE}, {compiler, ?WITH_COMPILER},
                                                    {others, ?RARELY_COMPILING}, {kernel, ?WITH_KERNEL},
                                                    {others, ?FOR_PROJECTS}],
                                Module <- string:lexemes(Modules, " \n")]),
    ByPack = maps:groups_from_list(fun({Path, _}) -> pack_of(Path, Places, Names) end, read_archive(Archive)),
    {Entries, [Boot | Others]} = lists:unzip([pack(Name, maps:get(Name, ByPack)) || Name <- Names]),
    Packs = [[number(iolist_size(Entries)), text(deflate([Entries])), Boot] | Others],
    _ = [ok = file:write_file(Output, Pack) || Output <- Outputs && Pack <- Packs],
    ok.

-spec read_archive(file:filename()) -> [file()].
read_archive(File) ->
    {ok, <<"CLP1", Count:32/little, Records:(Count * 20)/binary, _/binary>> = Archive} = file:read_file(File),
    [{binary_part(Archive, Path, PathSize), inflate(binary_part(Archive, Data, PackedSize), Size)}
     || <<Path:32/little, PathSize:32/little, Data:32/little, PackedSize:32/little, Size:32/little>> <= Records].

-spec inflate(binary(), non_neg_integer()) -> binary().
inflate(Data, Size) when byte_size(Data) =:= Size -> Data;
inflate(Data, _Size) -> zlib:unzip(Data).

%% Each part gets codes of its own, if it is large enough to pay for them.
-spec deflate([iodata()]) -> binary().
deflate(Parts) ->
    Stream = zlib:open(),
    ok = zlib:deflateInit(Stream, best_compression, deflated, ?RAW_DEFLATE_WINDOW, 9, default),
    Deflated = [zlib:deflate(Stream, Part, case iolist_size(Part) > 500 of true -> sync; false -> none end)
                || Part <- Parts],
    iolist_to_binary([Deflated, zlib:deflate(Stream, [], finish)]).

%%% Packs and blocks

-spec pack_of(binary(), #{binary() => atom()}, [atom()]) -> atom().
pack_of(Path, Places, Names) ->
    Pack = case binary:split(Path, [~"/", ~"-"], [global]) of
               [~"bin" | _] -> boot;
               [_, Application | _] when Application =:= ~"erts"; Application =:= ~"clause" -> boot;
               [_, Application, _, ~"include" | _] when Application =:= ~"kernel"; Application =:= ~"stdlib" ->
                   frequent;
               [_, Application | _] -> hd([Name || Name <- Names, atom_to_binary(Name) =:= Application] ++ [others])
           end,
    maps:get(filename:basename(Path), Places, Pack).

-spec pack(atom(), [file()]) -> {DirectoryEntry :: iodata(), iodata()}.
pack(Name, Files) ->
    Limit = case Name of
                _ when Name =:= boot; Name =:= language; Name =:= compiler -> ?LARGE_BLOCK_BYTES;
                _ -> ?BLOCK_BYTES
            end,
    {Entries, Blocks} = lists:unzip([block(Group) || Group <- groups(Files, Limit, 0, [])]),
    {[text(<<(atom_to_binary(Name))/binary, ".pack">>), number(erlang:crc32(Blocks)), number(length(Blocks)), Entries],
     Blocks}.

-spec groups([file()], pos_integer(), non_neg_integer(), [file()]) -> [[file()]].
groups([{_, Contents} = File | Files], Limit, Size, Group) when Size < Limit ->
    groups(Files, Limit, Size + byte_size(Contents), [File | Group]);
groups(Files, Limit, _Size, Group) ->
    [lists:reverse(Group) | case Files of [] -> []; _ -> groups(Files, Limit, 0, []) end].

-spec block([file()]) -> {DirectoryEntry :: iodata(), binary()}.
block(Files) ->
    Cells = lists:flatmap(fun({_, Contents}) -> file_cells(Contents) end, Files),
    ByColumn = maps:groups_from_list(fun({Column, _}) -> Column end, fun({_, Data}) -> Data end, Cells),
    Columns = [iolist_to_binary(maps:get(Column, ByColumn, [])) || Column <- lists:seq(0, 255)],
    Parts = [[number(byte_size(Column)) || Column <- Columns] | Columns],
    Packed = deflate(Parts),
    {[number(byte_size(Packed)), number(iolist_size(Parts)), number(length(Files))
      | [[text(Path), number(byte_size(Contents))] || {Path, Contents} <- Files]],
     Packed}.

%%% Files as columns

-spec file_cells(binary()) -> [cell()].
file_cells(<<"FOR1", _:32, "BEAM", Chunks/binary>> = Beam) ->
    bytes(?HEADERS, binary_part(Beam, 0, 12)) ++ chunks(Chunks);
file_cells(Contents) ->
    bytes(?OTHER_FILES, Contents).

-spec chunks(binary()) -> [cell()].
chunks(<<Id:4/binary, Size:32, Chunk:Size/binary, Padding:(-Size band 3)/binary, Rest/binary>>) ->
    {Header, Cells, Trailer} = chunk(Id, Chunk),
    bytes(?HEADERS, <<Id/binary, Size:32, Header/binary>>) ++ Cells ++
        bytes(?HEADERS, <<Trailer/binary, Padding/binary>>) ++ chunks(Rest);
chunks(<<>>) ->
    [].

-spec chunk(binary(), binary()) -> {Header :: binary(), [cell()], Trailer :: binary()}.
chunk(~"Code", <<Header:20/binary, Code/binary>>) ->
    Start = #{atoms => 1, imports => 0, literals => 0, types => 1, lines => 1, label => 0, entry => 0, target => 0},
    {Header, [piece(instructions, ?OPCODES, byte_size(Code)) | instructions(Code, Start)], <<>>};
chunk(~"Line", <<Header:20/binary, Items/binary>>) ->
    <<_:12/binary, Count:32, _/binary>> = Header,
    {Lines, Names} = lines(Count, Items, 0, []),
    {Header, [piece(lines, ?LINES, byte_size(Items) - byte_size(Names)), {?LINES, Lines}], Names};
chunk(~"ImpT", <<Header:4/binary, Rows/binary>>) -> {Header, table(table_of_three, ?IMPORTS, 3, Rows), <<>>};
chunk(~"ExpT", <<Header:4/binary, Rows/binary>>) -> {Header, table(table_of_three, ?EXPORTS, 3, Rows), <<>>};
chunk(~"FunT", <<Header:4/binary, Rows/binary>>) -> {Header, table(table_of_six, ?FUNS, 6, Rows), <<>>};
chunk(~"AtU8", Atoms) -> {<<>>, bytes(?ATOMS, Atoms), <<>>};
chunk(~"LitT", Literals) -> {<<>>, bytes(?LITERALS, Literals), <<>>};
chunk(~"Type", Types) -> {<<>>, bytes(?TYPES, Types), <<>>};
chunk(_Id, Chunk) -> {<<>>, bytes(?OTHER_CHUNKS, Chunk), <<>>}.

-spec piece(atom(), byte(), non_neg_integer()) -> cell().
piece(Coding, Column, Size) ->
    Codings = #{bytes => 0, instructions => 1, lines => 2, table_of_three => 3, table_of_six => 4},
    {?PIECES, [maps:get(Coding, Codings), Column, number(Size)]}.

-spec bytes(byte(), binary()) -> [cell()].
bytes(_Column, <<>>) -> [];
bytes(Column, Bytes) -> [piece(bytes, Column, byte_size(Bytes)), {Column, Bytes}].

-spec table(atom(), byte(), pos_integer(), binary()) -> [cell()].
table(Coding, Column, Width, Rows) ->
    Fields = [Field || <<Field:32>> <= Rows],
    Above = lists:sublist(lists:duplicate(Width, 0) ++ Fields, length(Fields)),
    [piece(Coding, Column, byte_size(Rows))
     | [{Column + Index rem Width, number(signed(Field - Previous))}
        || {Index, Field} <- lists:enumerate(0, Fields) && Previous <- Above]].

-spec lines(non_neg_integer(), binary(), non_neg_integer(), [iodata()]) -> {iodata(), Rest :: binary()}.
lines(0, Rest, _Line, Coded) ->
    {lists:reverse(Coded), Rest};
lines(Count, Items, Line, Coded) ->
    case read(Items) of
        {?TAG_I, Next, Rest} -> lines(Count - 1, Rest, Next, [compact(?TAG_I, signed(Next - Line)) | Coded]);
        {?TAG_A, File, Rest} -> lines(Count, Rest, Line, [compact(?TAG_A, File) | Coded])
    end.

%%% Instructions

-spec instructions(binary(), code_state()) -> [cell()].
instructions(<<Opcode, Code/binary>>, State) ->
    {Operands, Rest, NewState} = instruction(beam_opcodes:opname(Opcode), Code, State),
    [{?OPCODES, [Opcode]}, {Opcode, iolist_to_binary(Operands)} | instructions(Rest, NewState)];
instructions(<<>>, _State) ->
    [].

-spec instruction({atom(), arity()}, binary(), code_state()) -> {iodata(), binary(), code_state()}.
instruction({label, 1}, Code, #{label := Last} = State) ->
    {?TAG_U, Label, Rest} = read(Code),
    {number(signed(Label - Last - 1)), Rest, State#{label := Label}};
instruction({line, 1}, Code, #{lines := Unused} = State) ->
    {?TAG_U, Line, Rest} = read(Code),
    {number(signed(Line - Unused)), Rest, State#{lines := max(Unused, Line + 1)}};
instruction({func_info, Arity}, Code, #{label := Label} = State) ->
    operands(Arity, Code, State#{entry := Label + 1}, []);
instruction({Name, Arity}, Code, State) ->
    case operands_before_import(Name) of
        none ->
            operands(Arity, Code, State, []);
        Count ->
            {Before, AtImport, StateAtImport} = operands(Count, Code, State, []),
            {Import, Rest, NewState} = index(imports, AtImport, StateAtImport),
            operands(Arity - Count - 1, Rest, NewState, [Before, Import])
    end.

-spec operands_before_import(atom()) -> 0..2 | none.
operands_before_import(Name) ->
    maps:get(Name, #{bif0 => 0, bif1 => 1, bif2 => 1, bif3 => 1, call_ext => 1, call_ext_last => 1,
                     call_ext_only => 1, gc_bif1 => 2, gc_bif2 => 2, gc_bif3 => 2}, none).

-spec operands(non_neg_integer(), binary(), code_state(), iodata()) -> {iodata(), binary(), code_state()}.
operands(0, Code, State, Coded) ->
    {Coded, Code, State};
operands(Count, Code, State, Coded) ->
    {Operand, Rest, NewState} = operand(read(Code), Code, State),
    operands(Count - 1, Rest, NewState, [Coded, Operand]).

-spec operand({0..7, integer(), binary()}, binary(), code_state()) -> {iodata(), binary(), code_state()}.
operand({?TAG_A, _, _}, Code, State) ->
    index(atoms, Code, State);
operand({?TAG_F, Target, Rest}, _Code, #{label := Label, entry := Entry, target := Last} = State) ->
    if
        Target =:= 0 -> {compact(?TAG_F, 0), Rest, State};
        Target =:= Entry - 1 -> {compact(?TAG_F, 1), Rest, State};
        Target =:= Entry -> {compact(?TAG_F, 2), Rest, State};
        Target =:= Last -> {compact(?TAG_F, 3), Rest, State};
        true -> {compact(?TAG_F, 4 + signed(Target - Label)), Rest, State#{target := Target}}
    end;
operand({?TAG_Z, Kind, Parts}, _Code, State) ->
    {Coded, Rest, NewState} = extended(element(Kind, {list, float_register, heap_need, literal, typed}), Parts, State),
    {[compact(?TAG_Z, Kind), Coded], Rest, NewState};
operand({_, _, Rest}, Code, State) ->
    {binary_part(Code, 0, byte_size(Code) - byte_size(Rest)), Rest, State}.

-spec extended(atom(), binary(), code_state()) -> {iodata(), binary(), code_state()}.
extended(literal, Code, State) ->
    index(literals, Code, State);
extended(Kind, Code, State) ->
    {Tag, First, Rest} = read(Code),
    case Kind of
        float_register -> {compact(Tag, First), Rest, State};
        list -> operands(First, Rest, State, compact(Tag, First));
        heap_need -> operands(2 * First, Rest, State, compact(Tag, First));
        typed ->
            {Type, AfterType, NewState} = index(types, Rest, State),
            {[compact(Tag, First), Type], AfterType, NewState}
    end.

-spec index(atom(), binary(), code_state()) -> {iodata(), binary(), code_state()}.
index(Table, Code, State) ->
    {Tag, Index, Rest} = read(Code),
    case State of
        #{Table := Index} -> {compact(Tag, 0), Rest, State#{Table := Index + 1}};
        #{Table := Unused} -> {compact(Tag, Index + 1), Rest, State#{Table := max(Unused, Index + 1)}}
    end.

%%% The compact coding

-spec read(binary()) -> {Tag :: 0..7, integer(), Rest :: binary()}.
read(<<Value:4, 0:1, Tag:3, Rest/binary>>) ->
    {Tag, Value, Rest};
read(<<High:3, 1:2, Tag:3, Low, Rest/binary>>) ->
    {Tag, High bsl 8 bor Low, Rest};
read(<<7:3, 3:2, Tag:3, Long/binary>>) ->
    {?TAG_U, Size, Digits} = read(Long),
    <<Value:(Size + 9)/signed-unit:8, Rest/binary>> = Digits,
    {Tag, Value, Rest};
read(<<Size:3, 3:2, Tag:3, Value:(Size + 2)/signed-unit:8, Rest/binary>>) ->
    {Tag, Value, Rest}.

-spec compact(0..7, non_neg_integer()) -> iodata().
compact(Tag, Value) -> [beam_asm:encode(Tag, Value)].

-spec number(non_neg_integer()) -> iodata().
number(Value) -> compact(?TAG_U, Value).

-spec text(binary()) -> iodata().
text(Text) -> [number(byte_size(Text)), Text].

-spec signed(integer()) -> non_neg_integer().
signed(Difference) when Difference < 0 -> -2 * Difference - 1;
signed(Difference) -> 2 * Difference.
