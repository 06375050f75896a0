#!/usr/bin/env bash
# ./dev check [--preset PRESET] FILE...: parses C++ sources or headers and writes nothing.
set -euo pipefail
source "$(dirname "$0")/lib/environment.sh"
source "$CLAUSE_ROOT/tools/lib/presets.sh"

chosen_preset=
if [[ ${1:-} == --preset ]]; then
    chosen_preset=${2:?--preset needs a name}
    shift 2
fi
(($#)) || fail "check needs at least one C++ file"

status=0
for file; do
    preset=${chosen_preset:-$(preset_of_file "$file")}
    configure_preset "$preset"
    clang++ "@$(analysis_flags_of "$preset")" -fsyntax-only "$file" || status=1
done
exit $status
