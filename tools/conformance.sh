#!/usr/bin/env bash
# ./dev conformance [--target native|node|node-compiled|wasi] [FILTER]
# Runs OTP's own test cases on what is in dist/, and fails if one fails that is not expected to.
set -euo pipefail
source "$(dirname "$0")/lib/environment.sh"
cd "$CLAUSE_ROOT"

target=native
if [[ ${1:-} == --target ]]; then
    target=${2:-}
    shift 2 || fail "--target needs a name"
fi
filter=${1:-emulator|compiler|stdlib|kernel|crypto|public_key|asn1}

case $target in
    native) runtime=("$PWD/dist/clause") ;;
    node) runtime=(node "$PWD/dist/js/node/cli.cjs") ;;
    node-compiled) runtime=(node "$PWD/dist/js/node/cli.cjs" --tier=compiled) ;;
    wasi) runtime=(node --no-warnings --no-turbo-fast-api-calls "$PWD/tools/targets/wasi_main.js") ;;
    *) fail "unknown target '$target': choose native, node, node-compiled or wasi" ;;
esac
[[ $target == native ]] || require compilers
"${runtime[@]}" -noshell -s erlang halt || fail "the $target runtime does not start; run ./dev build"

logs=build/conformance/$target
mkdir -p "$logs"
cases=$(mktemp)
trap 'rm -f "$cases"' EXIT
awk -v pattern="(^|/)($filter)(/|\$)" '$1 "/" $2 ~ pattern' conformance/cases.txt >"$cases"
[[ -s $cases ]] || fail "no suite matches '$filter'"
tools/install/otp_suites.sh "$cases"
if grep -q ' zip_SUITE ' "$cases"; then
    require zip
    PATH=$CLAUSE_CACHE/zip/bin:$PATH
fi

# The list of expected failures decides the outcome, so the status of run.sh is of no interest.
run_suite() {
    local entry=$1 results=$logs/${1/\//.}.results
    LOGS=$logs LIMIT=${LIMIT:-60} ERL_LIBS=$CLAUSE_CACHE/conformance/lib \
        conformance/run.sh "$CLAUSE_CACHE/conformance" "$cases" "$entry" -- "${runtime[@]}" >"$results" || true
    echo "$entry: $(tail -n 1 "$results")"
}

result_files=()
for entry in $(awk '!seen[$1 "/" $2]++ { print $1 "/" $2 }' "$cases"); do
    while (($(jobs -pr | wc -l) >= CLAUSE_JOBS)); do wait -n; done
    run_suite "$entry" &
    result_files+=("$logs/${entry/\//.}.results")
done
wait

announce "Each suite's output is in $logs"
awk -v target="$target" -f conformance/report.awk conformance/expected_failures.txt "$cases" "${result_files[@]}"
