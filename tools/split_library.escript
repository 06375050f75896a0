#!/usr/bin/env escript
%%! +S 1 +sbwt none
%% split_library.escript ARCHIVE BOOT_FUNCTIONS PACK...: splits the library archive into the packs that a page fetches,
%% in the formats of wasm_glue/web/assets. The same input always gives the same bytes.
%% boot.pack comes first. An application that no pack is named after goes into others.pack.
-module(split_library).
-export([main/1]).

%% What booting loads, and then a script that starts a gen_server and prints. With erts and Clause's own modules.
-define(BOOT, "application binary erl_signal_handler error_handler filename gb_trees gen io kernel_refc lists
    logger_backend logger_filters logger_formatter logger_handler_watcher logger_sup maps os prim_tty_sighandler
    proplists queue").
%% More of that, or of what reports a failed fetch. boot.pack has their outlines, and the pack that each list is named
%% for has their fillings.
-define(OUTLINED_NETWORK, "erl_distribution erpc global global_group inet inet_config inet_db inet_parse inet_udp
    net_kernel peer prim_inet rpc").
-define(OUTLINED_SYSTEM, "application_controller application_master beam_lib code code_server edlin edlin_key
    erl_features erl_prim_loader error_logger file_io_server file_server group heart init kernel kernel_config logger
    logger_config logger_h_common logger_olp logger_proxy logger_server logger_simple_h logger_std_h prim_tty
    prim_zip standard_error supervisor_bridge user_drv user_sup zlib").
-define(OUTLINED_LANGUAGE, "epp erl_scan").
-define(OUTLINED_GENERAL, "gb_sets gen_event gen_statem rand").
%% These modules lack only what nothing but these exports leads to. The fillings go into system.pack.
-define(SELDOM_CALLED, #{
    ets => "file2tab from_dets fun2ms i tab2file tabfile_info table test_ms to_dets",
    file => "copy eval path_consult path_eval path_open path_script script sendfile",
    filename => "basedir",
    gen_server => "abcast format_log format_status multi_call system_code_change",
    io_lib => "bformat bfwrite bwrite bwrite_string write_bin write_string_bin",
    io_lib_format => "build_bin fwrite_bin",
    io_lib_pretty => "print_bin",
    proc_lib => "format report_cb",
    supervisor => "check_childspecs code_change format_log format_status",
    unicode => "characters_to_nfc_binary characters_to_nfc_list characters_to_nfd_binary characters_to_nfd_list
        characters_to_nfkc_binary characters_to_nfkc_list characters_to_nfkd_binary characters_to_nfkd_list"
}).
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
-define(FILLING_BLOCK_BYTES, 60_000).
-define(LARGE_BLOCK_BYTES, 1_500_000).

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

-define(CODE_START, #{atoms => 2, imports => 0, literals => 0, types => 1, lines => 1, label => 0, entry => 0,
                      target => 0, name => 0}).

-type file() :: {Path :: binary(), Contents :: binary(), Lacking :: non_neg_integer()}.
-type functions() :: #{{module(), NameAndArity :: binary()} => true}.
-type instruction() :: {atom(), binary()}.
-type cell() :: {Column :: byte(), iodata()}.
-type code_state() :: #{atom() => non_neg_integer()}.

-spec main([string()]) -> ok.
main([Archive, BootFunctions | Outputs]) ->
    Names = [list_to_atom(filename:basename(Output, ".pack")) || Output <- Outputs],
    Places = places([{boot, ?BOOT}, {common, ?COMMON}, {frequent, ?FREQUENT}, {language, ?LANGUAGE},
                     {compiler, ?WITH_COMPILER}, {others, ?RARELY_COMPILING}, {kernel, ?WITH_KERNEL},
                     {others, ?FOR_PROJECTS}]),
    Fillings = places([{network, ?OUTLINED_NETWORK}, {system, ?OUTLINED_SYSTEM}, {general, ?OUTLINED_GENERAL},
                       {language, ?OUTLINED_LANGUAGE},
                       {system, lists:append([atom_to_list(Module) ++ " " || Module := _ <- ?SELDOM_CALLED])}]),
    Kept = read_functions(BootFunctions),
    Place = fun({Path, Contents}) ->
        case maps:find(filename:basename(Path), Fillings) of
            {ok, Pack} ->
                {Outline, Filling} = outline(Contents, Kept),
                [{boot, {Path, Outline, byte_size(Contents) - byte_size(Outline)}},
                 {Pack, {<<Path/binary, "+">>, Filling, 0}}];
            error ->
                [{pack_of(Path, Places, Names), {Path, Contents, 0}}]
        end
    end,
    ByPack = groups_by_key(lists:flatmap(Place, read_archive(Archive))),
    {Entries, [Boot | Others]} = lists:unzip([pack(Name, maps:get(Name, ByPack)) || Name <- Names]),
    Packs = [[number(erlang:crc32(Entries)), number(iolist_size(Entries)), text(deflate(Entries)), Boot] | Others],
    _ = [ok = file:write_file(Output, Pack) || Output <- Outputs && Pack <- Packs],
    ok.

-spec places([{atom(), Modules :: string()}]) -> #{binary() => atom()}.
places(Lists) ->
    #{list_to_binary(Module ++ ".beam") => Pack || {Pack, Modules} <- Lists, Module <- string:lexemes(Modules, " \n")}.

-spec groups_by_key([{Key, Value}]) -> #{Key => [Value]}.
groups_by_key(Pairs) ->
    maps:groups_from_list(fun({Key, _}) -> Key end, fun({_, Value}) -> Value end, Pairs).

-spec read_functions(file:filename()) -> functions().
read_functions(File) ->
    {ok, Text} = file:read_file(File),
    #{{binary_to_atom(Module), Function} => true
      || Line <- string:lexemes(Text, "\n"), [Module | Functions] <- [string:lexemes(Line, " ")],
         Function <- Functions}.

-spec read_archive(file:filename()) -> [{Path :: binary(), Contents :: binary()}].
read_archive(File) ->
    {ok, <<"CLP1", Count:32/little, Records:(Count * 20)/binary, _/binary>> = Archive} = file:read_file(File),
    [{binary_part(Archive, Path, PathSize), inflate(binary_part(Archive, Data, PackedSize), Size)}
     || <<Path:32/little, PathSize:32/little, Data:32/little, PackedSize:32/little, Size:32/little>> <= Records].

-spec inflate(binary(), non_neg_integer()) -> binary().
inflate(Data, Size) when byte_size(Data) =:= Size -> Data;
inflate(Data, _Size) -> zlib:unzip(Data).

%% libdeflate's best is a twentieth smaller than zlib's.
-spec deflate(iodata()) -> binary().
deflate(Data) ->
    Input = "deflating." ++ os:getpid(),
    ok = file:write_file(Input, Data),
    Program = filename:join(os:getenv("CLAUSE_CACHE"), "libdeflate/bin/libdeflate-gzip"),
    Gzip = output_of(open_port({spawn_executable, Program}, [{args, ["-12", "-c", Input]}, binary, exit_status]), <<>>),
    ok = file:delete(Input),
    <<16#1F, 16#8B, 8, 0, _:6/binary, Deflated:(byte_size(Gzip) - 18)/binary, _CrcAndSize:8/binary>> = Gzip,
    Deflated.

-spec output_of(port(), binary()) -> binary().
output_of(Port, Output) ->
    receive
        {Port, {data, More}} -> output_of(Port, <<Output/binary, More/binary>>);
        {Port, {exit_status, Status}} -> 0 = Status, Output
    end.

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
                _ when Name =:= network; Name =:= system; Name =:= general -> ?FILLING_BLOCK_BYTES;
                _ -> ?BLOCK_BYTES
            end,
    {Entries, Blocks} = lists:unzip([block(Group) || Group <- groups(Files, Limit, 0, [])]),
    {[text(<<(atom_to_binary(Name))/binary, ".pack">>), number(erlang:crc32(Blocks)), number(length(Blocks)), Entries],
     Blocks}.

-spec groups([file()], pos_integer(), non_neg_integer(), [file()]) -> [[file()]].
groups([{_, Contents, _} = File | Files], Limit, Size, Group) when Size < Limit ->
    groups(Files, Limit, Size + byte_size(Contents), [File | Group]);
groups(Files, Limit, _Size, Group) ->
    [lists:reverse(Group) | case Files of [] -> []; _ -> groups(Files, Limit, 0, []) end].

-spec block([file()]) -> {DirectoryEntry :: iodata(), binary()}.
block(Files) ->
    Cells = lists:flatmap(fun({_, Contents, _}) -> file_cells(Contents) end, Files),
    ByColumn = groups_by_key(Cells),
    Columns = [iolist_to_binary(maps:get(Column, ByColumn, [])) || Column <- lists:seq(0, 255)],
    Parts = [[number(byte_size(Column)) || Column <- Columns] | Columns],
    Packed = deflate(Parts),
    {[number(byte_size(Packed)), number(iolist_size(Parts)), number(length(Files))
      | [[text(Path), number(byte_size(Contents)), number(Lacking)] || {Path, Contents, Lacking} <- Files]],
     Packed}.

%%% Outlines

-spec outline(binary(), functions()) -> {Outline :: binary(), Filling :: binary()}.
outline(Beam, BootFunctions) ->
    {ok, {Module, [{atoms, Atoms}]}} = beam_lib:chunks(Beam, [atoms]),
    {ok, Module, Chunks} = beam_lib:all_chunks(Beam),
    #{"Code" := <<Header:20/binary, Code/binary>>, "Seal" := <<Md5:16/binary, _/binary>>} = maps:from_list(Chunks),
    Kept = maps:merge(BootFunctions, usually_called(Module, Beam)),
    IsKept = fun(Function) -> is_map_key({Module, name(Function, Atoms)}, Kept) orelse is_needed_to_load(Function) end,
    Functions = [{IsKept(Function), Function} || Function <- functions(split_code(Code), [])],
    Left = [case IsWhole of true -> Function; false -> head(Function) end || {IsWhole, Function} <- Functions],
    End = <<(beam_opcodes:opcode(int_code_end, 0))>>,
    Thin = fun({"Code", _}) -> [{"Code", iolist_to_binary([Header, lists:map(fun code/1, Left), End])}];
              ({"Line", Lines}) -> [{"Line", thin_lines(Lines, lists:append(Left))}];
              ({"Seal", _}) -> [];
              (Chunk) -> [Chunk]
           end,
    Unsealed = lists:flatmap(Thin, Chunks),
    {ok, <<_:12/binary, Body/binary>>} = beam_lib:build_module(Unsealed),
    {ok, Outline} = beam_lib:build_module(Unsealed ++ [{"Seal", <<Md5/binary, (erlang:crc32(Body)):32>>}]),
    Absent = iolist_to_binary([Header | [code(Function) || {false, Function} <- Functions]]),
    Cuts = iolist_to_binary(cuts(Functions, {0, byte_size(Header), byte_size(Header)})),
    {ok, Filling} = beam_lib:build_module([{"Code", Absent}, {"Cuts", Cuts}
                                           | [Chunk || {Id, _} = Chunk <- Chunks, Id =:= "Line" orelse Id =:= "Seal"]]),
    {Outline, Filling}.

-spec split_code(binary()) -> [instruction()].
split_code(<<>>) ->
    [];
split_code(<<Opcode, Operands/binary>> = Code) ->
    {Name, _} = Kind = beam_opcodes:opname(Opcode),
    {_, Rest, _} = instruction(Kind, Operands, ?CODE_START),
    [{Name, binary_part(Code, 0, byte_size(Code) - byte_size(Rest))} | split_code(Rest)].

-spec functions([instruction()], Reversed :: [instruction()]) -> [[instruction()]].
functions([{int_code_end, _}], Function) ->
    [lists:reverse(Function)];
functions([{label, _}, {func_info, _} | _] = Code, [_ | _] = Function) ->
    [lists:reverse(Function) | functions(Code, [])];
functions([{label, _}, {line, _}, {func_info, _} | _] = Code, [_ | _] = Function) ->
    [lists:reverse(Function) | functions(Code, [])];
functions([Instruction | Code], Function) ->
    functions(Code, [Instruction | Function]).

-spec code([instruction()]) -> iodata().
code(Instructions) -> [Bytes || {_, Bytes} <- Instructions].

%% A label, func_info and the label of the entry.
-spec head([instruction()]) -> [instruction()].
head([Label, {line, _} | Rest]) -> head([Label | Rest]);
head(Function) -> lists:sublist(Function, 3).

-spec name([instruction()], [{pos_integer(), atom()}]) -> binary().
name(Function, Atoms) ->
    {func_info, <<_, Operands/binary>>} = lists:keyfind(func_info, 1, Function),
    {?TAG_A, _Module, AtName} = read(Operands),
    {?TAG_A, Index, AtArity} = read(AtName),
    {?TAG_U, Arity, <<>>} = read(AtArity),
    {Index, Name} = lists:keyfind(Index, 1, Atoms),
    name_and_arity(Name, Arity).

-spec name_and_arity(atom(), arity()) -> binary().
name_and_arity(Name, Arity) -> <<(atom_to_binary(Name))/binary, "/", (integer_to_binary(Arity))/binary>>.

-spec usually_called(module(), binary()) -> functions().
usually_called(Module, Beam) when is_map_key(Module, ?SELDOM_CALLED) ->
    Seldom = string:lexemes(map_get(Module, ?SELDOM_CALLED), " \n"),
    {beam_file, Module, Exports, _, _, Functions} = beam_disasm:file(Beam),
    Callees = #{{Name, Arity} => [{Callee, Count} || Instruction <- Code, is_tuple(Instruction),
                                                     {Owner, Callee, Count} <- tuple_to_list(Instruction), Owner =:= Module]
                || {function, Name, Arity, _, Code} <- Functions},
    Roots = [{Name, Arity} || {Name, Arity, _} <- Exports, not lists:member(atom_to_list(Name), Seldom)],
    #{{Module, name_and_arity(Name, Arity)} => true || {Name, Arity} <- reachable(Roots, Callees)};
usually_called(_Module, _Beam) ->
    #{}.

-spec reachable([Node], #{Node => [Node]}) -> [Node].
reachable([Node | Nodes], Edges) ->
    case maps:take(Node, Edges) of
        {Next, Left} -> [Node | reachable(Next ++ Nodes, Left)];
        error -> reachable(Nodes, Edges)
    end;
reachable([], _Edges) ->
    [].

%% Loading looks for these marks, and makes literals of the integers that are not small.
-spec is_needed_to_load([instruction()]) -> boolean().
is_needed_to_load(Function) ->
    lists:any(fun({Name, <<_, Operands/binary>>}) ->
                  Name =:= on_load orelse Name =:= nif_start orelse has_big_integer(Operands)
              end, Function).

-spec has_big_integer(binary()) -> boolean().
has_big_integer(<<>>) ->
    false;
has_big_integer(Operands) ->
    {_, Value, Rest} = read(Operands),
    abs(Value) >= 1 bsl 59 orelse has_big_integer(Rest).

-spec cuts([{boolean(), [instruction()]}], {Keep :: N, Drop :: N, Insert :: N}) -> iodata() when N :: non_neg_integer().
cuts([{false, Function} | Rest], {Keep, Drop, Insert}) ->
    cuts(Rest, {Keep, Drop + iolist_size(code(head(Function))), Insert + iolist_size(code(Function))});
cuts([{true, Function} | Rest], {Keep, 0, 0}) ->
    cuts(Rest, {Keep + iolist_size(code(Function)), 0, 0});
cuts([], {Keep, 0, 0}) ->
    %% With int_code_end.
    lists:map(fun number/1, [Keep + 1, 0, 0]);
cuts(Functions, Cut) ->
    [lists:map(fun number/1, tuple_to_list(Cut)) | cuts(Functions, {0, 0, 0})].

%% A line that none of the instructions names becomes the same as the one before it, which costs next to nothing.
-spec thin_lines(binary(), [instruction()]) -> binary().
thin_lines(<<_:12/binary, Count:32, _/binary>> = Chunk, Instructions) ->
    <<Header:20/binary, Items/binary>> = Chunk,
    Used = #{element(2, read(Operand)) => true || {line, <<_, Operand/binary>>} <- Instructions},
    iolist_to_binary([Header | thin_lines(Items, 1, Count, Used, 0)]).

-spec thin_lines(binary(), pos_integer(), non_neg_integer(), #{integer() => true}, non_neg_integer()) -> iodata().
thin_lines(Names, Index, Count, _Used, _Last) when Index > Count ->
    [Names];
thin_lines(Items, Index, Count, Used, Last) ->
    case read(Items) of
        {?TAG_A, File, Rest} -> [compact(?TAG_A, File) | thin_lines(Rest, Index, Count, Used, Last)];
        {?TAG_I, Line, Rest} ->
            Left = if is_map_key(Index, Used) -> Line; true -> Last end,
            [compact(?TAG_I, Left) | thin_lines(Rest, Index + 1, Count, Used, Left)]
    end.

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
    {Header, [piece(instructions, ?OPCODES, byte_size(Code)) | instructions(Code, ?CODE_START)], <<>>};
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
instruction({func_info, 3}, Code, #{label := Label, name := Last, atoms := Unused} = State) ->
    {?TAG_A, 1, AtName} = read(Code),
    {?TAG_A, Name, AtArity} = read(AtName),
    {?TAG_U, Arity, Rest} = read(AtArity),
    {[number(if Name =:= Unused -> 0; true -> 1 + signed(Name - Last) end), number(Arity)], Rest,
     State#{entry := Label + 1, name := Name, atoms := max(Unused, Name + 1)}};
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
