%% OTP's names, as JSON, for completion.
-module(playground_library).
-export([modules/0, exports/2]).

-spec modules() -> iodata().
modules() ->
    json:encode(lists:usort([list_to_binary(Name) || Name <- names()])).

%% With IsImported, only the functions that can be called without their module.
-spec exports(binary(), boolean()) -> iodata().
exports(Name, IsImported) ->
    Exports = case lists:member(binary_to_list(Name), names()) of
                  true -> (binary_to_atom(Name)):module_info(exports);
                  false -> []
              end,
    json:encode([[atom_to_binary(Function), Arity]
                 || {Function, Arity} <- lists:sort(Exports),
                    not IsImported orelse erl_internal:bif(Function, Arity)]).

-spec names() -> [string()].
names() ->
    [Name || {Name, File, _IsLoaded} <- code:all_available(),
             File =:= preloaded orelse is_list(File) andalso lists:prefix(code:root_dir(), File),
             not lists:prefix("clause_", Name)].
