#!/usr/bin/env bash
# ./dev build [PRESET...]
set -euo pipefail
source "$(dirname "$0")/lib/environment.sh"
source "$CLAUSE_ROOT/tools/lib/presets.sh"

(($#)) || set -- native wasi web
failed=()
for preset; do
    build_preset "$preset" || failed+=("$preset")
done
((${#failed[@]} == 0)) || fail "the build failed for: ${failed[*]}"

if [[ " $* " == *" web "* ]]; then
    require node_modules
    announce "Building the npm package"
    with_lock "$CLAUSE_ROOT/build/npm.lock" npm --prefix "$CLAUSE_ROOT" run --silent build >&2
fi
