#!/usr/bin/env bash
# erlang_libraries.sh [--compiled]: fetches libraries that others wrote, whose own tests Clause must pass. The option
# also compiles Luerl, for a benchmark.
set -euo pipefail
source "$(dirname "$0")/../lib/environment.sh"

destination=$CLAUSE_CACHE/erlang-libraries

compile_luerl() {
    [[ -d $destination ]] && return
    announce "Compiling Luerl"
    local scratch=$destination.partial source=$CLAUSE_CACHE/sources/erlang-luerl
    rm -rf "$scratch"
    mkdir -p "$scratch/luerl/ebin"
    cd "$scratch/luerl"
    erlc -W0 "$source"/src/*.[xy]rl
    erlc -W0 -I "$source/include" -o ebin -D{HAS_MAPS,HAS_FULL_KEYS,NEW_RAND,HAS_FLOOR,HAS_CEIL,NEW_STACKTRACE} \
        ./*.erl "$source"/src/{luerl,tt}*.erl
    cp "$source/src/luerl.app.src" ebin/luerl.app
    mv "$scratch" "$destination"
}

require compilers otp
for name in poolboy getopt luerl erlware-commons cf; do
    "$CLAUSE_ROOT/tools/install/debian_source.sh" "erlang-$name" "$CLAUSE_CACHE/sources/erlang-$name"
done
[[ ${1-} != --compiled ]] || with_lock "$CLAUSE_CACHE/locks/erlang-libraries" compile_luerl
