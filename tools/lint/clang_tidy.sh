#!/usr/bin/env bash
# clang_tidy.sh FILE...: lints the files that have not passed before in their present state.
# A pass is remembered in the per-user cache, under a key that is the same in every clone.
set -euo pipefail
source "$(dirname "$0")/../lib/environment.sh"
source "$CLAUSE_ROOT/tools/lib/presets.sh"
cd "$CLAUSE_ROOT"

passes=$CLAUSE_CACHE/clang-tidy
reports=$(mktemp -d)
trap 'rm -rf "$reports"' EXIT

# Prints a file and the project files that it includes, however indirectly and under any condition.
with_includes() {
    awk -v start="$1" '
        function exists(path,    ignored, result) {
            result = (getline ignored <path) >= 0
            close(path)
            return result
        }
        BEGIN {
            queue[count++] = start
            for (done = 0; done < count; done++) {
                print file = queue[done]
                folder = file
                sub(/[^\/]*$/, "", folder)
                while ((getline line <file) > 0) {
                    if (line !~ /^ *# *include *"/) continue
                    split(line, part, "\"")
                    if (part[2] in seen || (folder part[2]) in seen) continue
                    header = exists(folder part[2]) ? folder part[2] : part[2]
                    if (exists(header)) seen[queue[count++] = header]
                }
                close(file)
            }
        }'
}

settings_of() {
    local flags
    flags=$(<"$(analysis_flags_of "$1")")
    flags=${flags//"$CLAUSE_CACHE"/}
    echo "${flags//"$CLAUSE_ROOT"/}"
    cat .clang-tidy "$CLAUSE_CACHE"/{env,linters}/.clause-packages
}

key_of() {
    { settings_of "$2" && with_includes "$1" | xargs -d '\n' sha256sum; } | sha256sum | cut -d ' ' -f 1
}

lint_file() {
    local file=$1 preset=$2 key=$3 flags
    mapfile -t flags < <(xargs -a "$(analysis_flags_of "$preset")" printf '%s\n')
    local options=(--quiet --config-file=.clang-tidy)
    # The wasm targets have one thread, so their statics need no guard against races.
    [[ $preset == native ]] || options+=(--checks=-bugprone-dynamic-static-initializers)
    if clang-tidy "${options[@]}" "$file" -- "${flags[@]}" >"$reports/$key" 2>&1; then
        rm "$reports/$key"
        # The file may have been edited meanwhile.
        if [[ $(key_of "$file" "$preset") == "$key" ]]; then touch "$passes/$key"; fi
    fi
}

# A finding in a header comes up in every file that includes it.
print_each_finding_once() {
    awk '/^[0-9]+ (warning|error)s? .*(generated|treated as errors?)\.?$|^Error while processing/ { next }
         FNR == 1 { repeated = 0 }
         /:[0-9]+:[0-9]+: (error|warning): / { repeated = seen[$0]++ }
         !repeated' "$@"
}

mkdir -p "$passes"
declare -A configured
position=0
running=0
for file; do
    position=$((position + 1))
    preset=$(preset_of_file "$file")
    [[ -v configured[$preset] ]] || configure_preset "$preset"
    configured[$preset]=yes
    key=$(key_of "$file" "$preset")
    [[ -e $passes/$key ]] && continue
    if ((running++ >= CLAUSE_JOBS)); then wait -n || true; fi
    echo "[$position/$#] $file" >&2
    lint_file "$file" "$preset" "$key" &
done
wait

shopt -s nullglob
failures=("$reports"/*)
((${#failures[@]} == 0)) && exit
print_each_finding_once "${failures[@]}"
exit 1
