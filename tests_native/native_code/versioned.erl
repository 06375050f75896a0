%% The module that nif_loading loads again and again.
-module(versioned).
-export([load/2, load_when_told/0, version/0, token/0, spin/0, plain/0]).
-nifs([version/0, token/0, spin/0]).

load(Path, Version) -> erlang:load_nif(Path, Version).
load_when_told() -> receive {load, From} -> From ! {loaded, load("./nif_loading", 9)} end.

version() -> none.
token() -> none.
spin() -> none.
plain() -> none.
