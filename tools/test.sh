#!/usr/bin/env bash
# ./dev test [--full]
set -euo pipefail
source "$(dirname "$0")/lib/environment.sh"
cd "$CLAUSE_ROOT"

[[ $* == '' || $* == --full ]] || fail "the only option of test is --full"

tools/setup.sh
tools/lint.sh
tools/build.sh
tools/unit.sh native
announce "Running the Jest tests"
npm test

if [[ $* == --full ]]; then
    tools/build.sh native-asan native-tsan
    tools/unit.sh native-asan
    announce "Running the long Jest tests"
    CLAUSE_SANITIZED_BINARY=$CLAUSE_ROOT/build/native-asan/clause \
        CLAUSE_THREAD_SANITIZED_BINARY=$CLAUSE_ROOT/build/native-tsan/clause npm run test:full
fi
announce "All tests passed in $((SECONDS / 60)) min $((SECONDS % 60)) s"
