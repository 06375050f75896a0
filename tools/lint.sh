#!/usr/bin/env bash
# ./dev lint [FILE_OR_FOLDER...]: runs every linter that has files to read, and then reports the failures.
set -euo pipefail
source "$(dirname "$0")/lib/environment.sh"
source "$CLAUSE_ROOT/tools/lib/sources.sh"

failed=()

# lint NAME REGEX COMMAND...: runs the command on the selected files that match.
lint() {
    local name=$1 matching
    mapfile -t matching < <(files_matching "$2")
    shift 2
    ((${#matching[@]})) || return 0
    announce "Linting with $name (${#matching[@]} files)"
    "$@" "${matching[@]}" || failed+=("$name")
}

# ESLint and tsc read their own lists of files.
lint_npm_package() {
    require node_modules
    npm run --silent lint
}

# The C sources are NIFs and drivers, which need nothing of the build.
lint_c() {
    clang-tidy --quiet --config-file=.clang-tidy "$@" -- -std=gnu23 -Wall -Wextra \
        -isystem "$CLAUSE_CACHE/otp/lib/erlang/usr/include"
}

require compilers otp linters
select_files "$@"
# A run over everything reaches the headers through the sources that include them.
tidy_pattern='\.cpp$'
(($# == 0)) || tidy_pattern='\.[ch]pp$'

lint clang-format '\.[ch](pp)?$' clang-format --dry-run --Werror
lint 'clang-tidy for C' '\.c$' lint_c
lint erlc '\.(erl|escript)$' tools/lint/erlang.sh
lint 'ESLint and tsc' '\.[cm]?[jt]s$' lint_npm_package
lint clang-tidy "$tidy_pattern" tools/lint/clang_tidy.sh
((${#failed[@]} == 0)) || fail "linting failed: ${failed[*]}"
