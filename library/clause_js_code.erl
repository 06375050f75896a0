%% Compiles, loads and evaluates for the JavaScript API.
-module(clause_js_code).
-export([check/2, compile/3, load/2, eval/2]).

-type diagnostic() :: {error | warning, File :: binary(), Line :: non_neg_integer(),
                       Column :: pos_integer() | undefined, Message :: binary()}.
-type failure() :: {error, [diagnostic()]}.

%% A process that JavaScript drives keeps its variables under this key.
-define(BINDINGS, '$clause_js_bindings').

-spec check(binary(), binary()) -> {ok, [diagnostic()]} | failure().
check(File, Source) ->
    case compile_with(File, Source, clause_program_file:entry_points(), [strong_validation]) of
        {ok, _Module, Warnings} -> {ok, diagnostics(warning, Warnings)};
        {error, Errors, Warnings} -> {error, diagnostics(Errors, Warnings, File)}
    end.

%% Code is source or a .beam file. A program's entry point is exported for it.
-spec compile(binary(), binary(), boolean()) -> {ok, {module(), binary(), [diagnostic()]}} | failure().
compile(File, <<Magic:2/binary, _/binary>> = Code, _IsProgram)
  when Magic =:= <<16#1F, 16#8B>>; binary_part(Code, 0, 4) =:= <<"FOR1">> ->
    case clause_program_file:examine(Code) of
        {ok, Module} -> {ok, {Module, Code, []}};
        {error, Cause} -> failure(File, "cannot load the BEAM file: ~ts", [Cause])
    end;
compile(File, Source, IsProgram) ->
    case compile_with(File, Source, [Entry || IsProgram, Entry <- clause_program_file:entry_points()], []) of
        {ok, Module, Beam, Warnings} -> {ok, {Module, Beam, diagnostics(warning, Warnings)}};
        {error, Errors, Warnings} -> {error, diagnostics(Errors, Warnings, File)}
    end.

-spec load(binary(), binary()) -> {ok, {module(), [diagnostic()]}} | failure().
load(File, <<"PK", 3, 4, _/binary>> = Bundle) ->
    case clause_application:install(Bundle, "/lib") of
        {ok, Module} -> {ok, {Module, []}};
        {error, Message} -> failure(File, "~ts", [Message])
    end;
load(File, Code) ->
    maybe
        {ok, {Module, Beam, Warnings}} ?= compile(File, Code, false),
        false ?= code:is_sticky(Module) andalso
            failure(File, "~tw is a module of Erlang/OTP; give yours another name", [Module]),
        case code:load_binary(Module, unicode:characters_to_list(File), Beam) of
            {module, Module} -> {ok, {Module, Warnings}};
            {error, Reason} -> failure(File, "cannot load the module ~tw: ~tw", [Module, Reason])
        end
    end.

%% Source is expressions as the shell takes them. The last full stop may be left out.
-spec eval(binary(), #{binary() => term()}) -> {ok, term()} | failure().
eval(Source, Given) ->
    Kept = case get(?BINDINGS) of
               undefined -> #{};
               Earlier -> Earlier
           end,
    Bindings = maps:merge(Kept, #{binary_to_atom(Name) => Value || Name := Value <- Given}),
    maybe
        {ok, Tokens, End} ?= erl_scan:string(without_mark(unicode:characters_to_list(Source)), {1, 1}),
        {ok, Expressions} ?= erl_parse:parse_exprs(as_one_sequence(Tokens, End)),
        {ok, _Warnings} ?= erl_lint:exprs(Expressions, maps:to_list(Bindings)),
        {value, Result, Bound} = erl_eval:exprs(Expressions, Bindings, none),
        put(?BINDINGS, Bound),
        {ok, Result}
    else
        {error, Errors, _} when is_list(Errors) -> eval_failure([Error || {_, Some} <- Errors, Error <- Some]);
        {error, Error, _End} -> eval_failure([Error]);
        {error, Error} -> eval_failure([Error])
    end.

-spec without_mark(string()) -> string().
without_mark([16#FEFF | Text]) -> Text;
without_mark(Text) -> Text.

-spec as_one_sequence([erl_scan:token()], erl_anno:location()) -> [erl_scan:token()].
as_one_sequence([], End) -> [{dot, End}];
as_one_sequence([{dot, _}] = Last, _End) -> Last;
as_one_sequence([{dot, Location} | Rest], End) -> [{',', Location} | as_one_sequence(Rest, End)];
as_one_sequence([Token | Rest], End) -> [Token | as_one_sequence(Rest, End)].

-spec eval_failure([erl_lint:error_info()]) -> failure().
eval_failure(Errors) ->
    {error, diagnostics(error, [{"eval", Errors}])}.

-spec compile_with(binary(), binary(), [{atom(), arity()}], [compile:option()]) -> tuple().
compile_with(File, Source, EntryPoints, Options) ->
    clause_source:compile(unicode:characters_to_list(File), Source, EntryPoints,
                          [return, no_spawn_compiler_process | Options]).

-spec diagnostics(compile:errors(), compile:warnings(), binary()) -> [diagnostic()].
diagnostics([], Warnings, File) ->
    {error, Refusal} = failure(File, "warnings are treated as errors", []),
    Refusal ++ diagnostics(warning, Warnings);
diagnostics(Errors, Warnings, _File) ->
    diagnostics(error, Errors) ++ diagnostics(warning, Warnings).

-spec diagnostics(error | warning, compile:errors()) -> [diagnostic()].
diagnostics(Severity, ByFile) ->
    [diagnostic(Severity, File, Location, Module:format_error(Description))
     || {File, Entries} <- ByFile, {Location, Module, Description} <- Entries].

-spec failure(binary(), io:format(), [term()]) -> failure().
failure(File, Format, Arguments) ->
    {error, [diagnostic(error, File, none, io_lib:format(Format, Arguments))]}.

-spec diagnostic(error | warning, unicode:chardata(), erl_anno:location() | none, unicode:chardata()) ->
          diagnostic().
diagnostic(Severity, File, Location, Message) ->
    {Line, Column} = case Location of
                         {_, _} -> Location;
                         none -> {0, undefined};
                         _ -> {Location, undefined}
                     end,
    {Severity, unicode:characters_to_binary(File), Line, Column, unicode:characters_to_binary(Message)}.
