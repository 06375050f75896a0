#!/usr/bin/env bash
# ./dev format [FILE_OR_FOLDER...]
set -euo pipefail
source "$(dirname "$0")/lib/environment.sh"
source "$CLAUSE_ROOT/tools/lib/sources.sh"

require linters
select_files "$@"
files_matching '\.[ch]pp$' | xargs -r -d '\n' clang-format -i
