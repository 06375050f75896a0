#!/usr/bin/env bash
# debian_source.sh PACKAGE DIRECTORY: unpacks a Debian trixie source package, with Debian's patches.
set -euo pipefail
shopt -s nullglob
source "$(dirname "$0")/../lib/environment.sh"
source "$CLAUSE_ROOT/tools/lib/debian.sh"

package=$1
destination=$2

# Git stands in for dpkg-source and patch, which a minimal system lacks.
apply_patch() { GIT_DIR=/dev/null git apply --whitespace=nowarn "$@"; }

apply_debian_changes() {
    local file name
    for file in ../*.diff.gz; do gzip -dc "$file" | apply_patch; done
    for file in ../*.debian.tar.*; do cmake -E tar xf "$file"; done
    [[ -f debian/patches/series ]] || return 0
    for name in $(sed 's/#.*//' debian/patches/series); do apply_patch "debian/patches/$name"; done
}

unpack() {
    [[ -d $destination ]] && return
    announce "Fetching the source of $package"
    local scratch=$destination.partial
    rm -rf "$scratch"
    mkdir -p "$scratch"
    cd "$scratch"
    from_trixie source --download-only "$package"
    cmake -E tar xf ./*.orig.tar.?z
    cd ./*/
    apply_debian_changes
    mv "$PWD" "$destination"
    rm -rf "$scratch"
}

with_lock "$CLAUSE_CACHE/locks/source-$package" unpack
