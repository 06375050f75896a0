#!/usr/bin/env bash
# erlang.sh FILE...: compiles Erlang modules and escripts with warnings as errors.
# Files in a folder named invalid/ are wrong on purpose, for tests of error messages.
set -euo pipefail

status=0
modules=()
for file; do
    case $file in
        */invalid/*) ;;
        *.erl) modules+=("$file") ;;
        *.escript)
            # escript has no -Werror, but is silent about a clean script.
            if ! report=$(escript -s "$file" 2>&1) || [[ -n $report ]]; then
                echo "$report"
                status=1
            fi
            ;;
    esac
done

if ((${#modules[@]})); then
    output=$(mktemp -d)
    trap 'rm -rf "$output"' EXIT
    erlc -Werror -pa "$output" -o "$output" "${modules[@]}" || status=1
fi
exit $status
