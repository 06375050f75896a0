%% Takes files apart into columns of like data, which wasm_glue/web/assets/beam_columns.hpp puts together again.
-module(beam_columns).
-export([columns/1, split_code/1]).
-export_type([instruction/0]).
-import(compact_coding, [read/1, compact/2, number/1, signed/1]).

-include("compact_coding.hrl").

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

-type instruction() :: {atom(), binary()}.
-type cell() :: {Column :: byte(), iodata()}.
-type code_state() :: #{atom() => non_neg_integer()}.

-spec columns([binary()]) -> [binary()].
columns(Files) ->
    Cells = lists:flatmap(fun file_cells/1, Files),
    ByColumn = maps:groups_from_list(fun({Column, _}) -> Column end, fun({_, Cell}) -> Cell end, Cells),
    [iolist_to_binary(maps:get(Column, ByColumn, [])) || Column <- lists:seq(0, 255)].

-spec split_code(binary()) -> [instruction()].
split_code(<<>>) ->
    [];
split_code(<<Opcode, Operands/binary>> = Code) ->
    {Name, _} = Kind = beam_opcodes:opname(Opcode),
    {_, Rest, _} = instruction(Kind, Operands, ?CODE_START),
    [{Name, binary_part(Code, 0, byte_size(Code) - byte_size(Rest))} | split_code(Rest)].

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
