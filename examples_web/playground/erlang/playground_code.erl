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
line({label, _} = Label) -> io_lib:format("~w.~n", [Label]);
line(Instruction) -> io_lib:format("  ~0tp.~n", [Instruction]).
