%% Makes one WASI program of a bare runtime and a library archive; see builtins/clause_linker.
-module(clause_linker).
-export([link_wasm/3]).

%% The modules are the application's own, the most important first. They are compiled ahead of time, together
%% with the parts of OTP that they call or that are always hot.
-spec link_wasm(Runtime :: binary(), Archive :: binary(), [module()]) -> {ok, binary()} | {error, binary()}.
link_wasm(_Runtime, _Archive, _Modules) -> erlang:nif_error(notsup).
