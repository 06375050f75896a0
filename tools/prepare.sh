#!/usr/bin/env bash
# npm's `prepare`: builds the package in a fresh clone, as for an install from a git URL. npm has installed the
# dependencies already.
set -euo pipefail
source "$(dirname "$0")/lib/environment.sh"
source "$CLAUSE_ROOT/tools/lib/presets.sh"

build_preset web
# For the bare runtimes that `clause build` appends to.
build_preset wasi
with_lock "$CLAUSE_ROOT/build/npm.lock" npm --prefix "$CLAUSE_ROOT" run --silent build >&2
