#!/usr/bin/env bash
# ./dev run FILE [ARGS]: runs a program through the npm package's command line, in the caller's folder.
set -euo pipefail
source "$(dirname "$0")/lib/environment.sh"

(($#)) || fail "run needs a program, as in: ./dev run examples/hello.erl"
# Standard input belongs to the program.
"$CLAUSE_ROOT/tools/build.sh" web </dev/null
command_line=$(cd "$CLAUSE_ROOT" && node --print 'require("./package.json").bin.clause')
exec node "$CLAUSE_ROOT/$command_line" "$@"
