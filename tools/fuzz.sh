#!/usr/bin/env bash
# ./dev fuzz [TARGET] [SECONDS]: see docs/fuzzing.md.
set -euo pipefail
source "$(dirname "$0")/lib/environment.sh"
source "$CLAUSE_ROOT/tools/lib/presets.sh"
cd "$CLAUSE_ROOT"

all=(loader external packets match_specs accelerators archive packs programs)
targets=("${all[@]}")
if [[ $# -gt 0 && $1 != [0-9]* ]]; then
    [[ " ${all[*]} " == *" $1 "* ]] || fail "unknown fuzz target '$1': choose among ${all[*]}"
    targets=("$1")
    shift
fi
seconds=${1:-600}
ebin=build/fuzz/ebin

on_otp() { ERL_FLAGS="+S 1 -pa $ebin" escript "$ebin/fuzz.beam" "$@"; }

# compare TARGET FOLDER COMMAND...: the command's outcome for each input in the folder must be OTP's.
compare() {
    "${@:3}" -pa "$ebin" "$ebin/fuzz.beam" replay "$1" "$2" >"$2.actual" || fail "'${*:3}' ended with status $? on $2"
    diff "$2.expected" "$2.actual" || fail "'${*:3}' differs from OTP on those files of $2"
}

# The corpus is kept, so each search goes on from the last.
search() {
    local corpus=build/fuzz/$1/corpus
    build_preset native-fuzz fuzzer
    on_otp seed "$1" "$corpus" 1
    CLAUSE_FUZZ_COMMAND="-pa $ebin $ebin/fuzz.beam serve $1" \
        build/native-fuzz/fuzzer "$corpus" -artifact_prefix="build/fuzz/$1/" -max_total_time="$seconds" \
        -max_len=4096 -timeout=60 -detect_leaks=0 -rss_limit_mb=4096 -print_final_stats=1 </dev/null
    [[ " external packets match_specs " == *" $1 "* ]] || return 0
    build_preset native
    # Some inputs bring OTP itself down.
    until ERL_CRASH_DUMP_SECONDS=0 on_otp replay "$1" "$corpus" >"$corpus.expected"; do
        mv -v "$corpus/$(LC_ALL=C ls "$corpus" | sed -n "$(($(wc -l <"$corpus.expected") + 1))p")" "$corpus.fatal"
    done
    compare "$1" "$corpus" dist/clause
}

compare_programs() {
    local batch=build/fuzz/programs/batch count=0 seed=$EPOCHSECONDS tier
    tools/build.sh
    for ((end = SECONDS + seconds; SECONDS < end; count += $(wc -l <"$batch.expected"))); do
        rm -rf "$batch"
        for _ in 1 2 3 4; do on_otp seed programs "$batch" $((seed++)) >/dev/null; done
        on_otp replay programs "$batch" >"$batch.expected"
        for tier in interpreter adaptive compiled; do
            compare programs "$batch" dist/clause --tier=$tier
            compare programs "$batch" node dist/js/node/cli.cjs --tier=$tier
        done
    done
    announce "$count programs gave OTP's outcome in each tier"
}

require otp
mkdir -p "$ebin"
# Not in place: erlc first removes the old .beam, which the search of another target may be about to load.
staging=$(mktemp -d "$ebin.XXXXXX")
erlc -o "$staging" tests_native/fuzz/*.erl tools/packs/*.erl library/clause_{archive,source}.erl
mv "$staging"/*.beam "$ebin"
rmdir "$staging"
for target in "${targets[@]}"; do
    announce "Fuzzing $target for $seconds s"
    if [[ $target == programs ]]; then compare_programs; else search "$target"; fi
done
