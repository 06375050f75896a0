#!/usr/bin/env bash
# ./dev unit [PRESET] [GOOGLETEST_FLAG...]
set -euo pipefail
source "$(dirname "$0")/lib/environment.sh"
source "$CLAUSE_ROOT/tools/lib/presets.sh"

preset=native
if [[ $# -gt 0 && $1 != -* ]]; then
    preset=$1
    shift
fi
[[ $preset == native* ]] || fail "the unit tests run on native, native-debug or native-asan"

build_preset "$preset" unit_tests
announce "Running the unit tests ($preset)"
cd "$CLAUSE_ROOT"
exec "build/$preset/unit_tests" --gtest_brief=1 "$@"
