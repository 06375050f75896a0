#!/usr/bin/env bash
# ./dev format [FILE_OR_FOLDER...]
set -euo pipefail
source "$(dirname "$0")/lib/environment.sh"
source "$CLAUSE_ROOT/tools/lib/sources.sh"

require linters
select_files "$@"
files_matching '\.[ch](pp)?$' | xargs -r -d '\n' clang-format -i

mapfile -t scripts < <(files_matching '\.[cm]?[jt]s$')
if ((${#scripts[@]})); then
    require node_modules
    node_modules/.bin/prettier --log-level warn --write "${scripts[@]}"
fi
