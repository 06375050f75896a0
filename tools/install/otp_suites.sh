#!/usr/bin/env bash
# otp_suites.sh CASES_FILE: compiles those of OTP's test suites that the file names and the cache lacks.
set -euo pipefail
source "$(dirname "$0")/../lib/environment.sh"
source "$CLAUSE_ROOT/tools/lib/debian.sh"

cases=$1
suites=$CLAUSE_CACHE/conformance
tarball=$suites/erlang.tar.xz
recipe=$(cat "$CLAUSE_ROOT"/conformance/{prepare.sh,*.erl} | cksum)

# Applications that some cases load and that are not in Clause's library archive.
extra_applications=(common_test tools)

fetch() {
    announce "Fetching the source of erlang"
    local scratch=$suites/download
    mkdir -p "$scratch"
    (cd "$scratch" && from_trixie source --download-only erlang)
    mv "$scratch"/*.orig.tar.xz "$tarball"
    rm -rf "$scratch"
}

copy_extra_applications() {
    local name
    rm -rf "$suites/lib.partial"
    mkdir -p "$suites/lib.partial"
    for name in "${extra_applications[@]}"; do
        cp -R "$CLAUSE_CACHE"/otp/lib/erlang/lib/"$name"-* "$suites/lib.partial"
    done
    mv "$suites/lib.partial" "$suites/lib"
}

stamp_of() { echo "$suites/stamps/$1.$2"; }

stale_suites() {
    local app suite
    awk 'NF && $1 !~ /^#/ { print $1, $2 }' "$cases" | sort -u | while read -r app suite; do
        grep -sqxF "$recipe" "$(stamp_of "$app" "$suite")" || echo "$app $suite"
    done
}

prepare() {
    local stale app suite
    [[ -d $suites/lib ]] || copy_extra_applications
    stale=$(stale_suites)
    [[ -n $stale ]] || return 0
    [[ -f $tarball ]] || fetch
    announce "Compiling $(wc -l <<<"$stale") of OTP's test suites"
    "$CLAUSE_ROOT/conformance/prepare.sh" "$tarball" "$suites" <(echo "$stale")
    mkdir -p "$suites/stamps"
    while read -r app suite; do echo "$recipe" >"$(stamp_of "$app" "$suite")"; done <<<"$stale"
}

require otp
with_lock "$CLAUSE_CACHE/locks/otp-suites" prepare
