%% The BEAM code of a module's functions, as JSON.
-module(playground_code).
-export([listings/1]).

-spec listings(binary()) -> iodata().
listings(Beam) ->
    {beam_file, _Module, _Exports, _Attributes, _Info, Functions} = beam_disasm:file(Beam),
    json:encode([#{name => atom_to_binary(Name), arity => Arity,
                   code => unicode:characters_to_binary([line(Instruction) || Instruction <- Code])}
                 || {function, Name, Arity, _Entry, Code} <- Functions, Name =/= module_info]).

-spec line(term()) -> unicode:chardata().
line({line, _}) -> [];
line({label, Label}) -> [operand({f, Label}), ":\n"];
line(Instruction) when is_atom(Instruction) -> line({Instruction});
line(Instruction) -> ["  ", lists:join($\s, [operand(Part) || Part <- tuple_to_list(Instruction)]), $\n].

-spec operand(term()) -> unicode:chardata().
operand({tr, Register, _Type}) -> operand(Register);
operand({Bank, Number}) when Bank =:= x; Bank =:= y; Bank =:= fr ->
    [string:uppercase(atom_to_list(Bank)), integer_to_list(Number)];
operand({f, 0}) -> "_";
operand({f, Label}) -> [$L, integer_to_list(Label)];
operand({Kind, Value}) when Kind =:= atom; Kind =:= integer; Kind =:= float; Kind =:= literal -> term(Value);
operand(nil) -> "[]";
operand({extfunc, Module, Name, Arity}) -> operand({Module, Name, Arity});
operand({Module, Name, Arity}) when is_atom(Module), is_atom(Name), is_integer(Arity) ->
    [term(Module), $:, term(Name), $/, term(Arity)];
operand({list, Operands}) -> operand(Operands);
operand(Operands) when is_list(Operands) -> [$[, lists:join(", ", [operand(Each) || Each <- Operands]), $]];
operand(Other) -> term(Other).

-spec term(term()) -> unicode:chardata().
term(Term) ->
    io_lib:format("~0tp", [Term]).
