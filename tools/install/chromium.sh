#!/usr/bin/env bash
# Puts a chromium on PATH for the browser tests: installed by apt as root, else unpacked into the cache.
set -euo pipefail
source "$(dirname "$0")/../lib/environment.sh"

prefix=$CLAUSE_CACHE/chromium

is_installed() { command -v chromium >/dev/null; }

install_for_the_system() {
    apt-get -qq update
    DEBIAN_FRONTEND=noninteractive apt-get -qq install --no-install-recommends chromium
}

private_apt() {
    apt-get -qq -o Debug::NoLocking=1 -o Dir::State::lists="$prefix/apt/lists" -o Dir::Cache="$prefix/apt" "$@"
}

# apt works out which libraries this system lacks, and they are unpacked beside the browser.
unpack_into_the_cache() {
    rm -rf "$prefix"
    mkdir -p "$prefix"/{bin,apt/lists/partial,apt/archives/partial}
    private_apt update
    private_apt install --download-only --no-install-recommends chromium
    local file libraries
    for file in "$prefix"/apt/archives/*.deb; do dpkg -x "$file" "$prefix/root"; done
    rm -rf "$prefix/apt"
    libraries=$(find "$prefix/root" -name 'lib*.so*' -printf '%h\n' | sort -u | paste -sd :)
    cat >"$prefix/bin/chromium" <<END
#!/bin/sh
export LD_LIBRARY_PATH="$libraries" XDG_DATA_HOME="$prefix/root/usr/share"
[ -d /etc/fonts ] || export FONTCONFIG_PATH="$prefix/root/etc/fonts"
exec "$prefix/root/usr/lib/chromium/chromium" "\$@"
END
    chmod +x "$prefix/bin/chromium"
}

install_chromium() {
    is_installed && return
    announce "Installing Chromium"
    if ((EUID == 0)); then install_for_the_system; else unpack_into_the_cache; fi
}

is_installed || with_lock "$CLAUSE_CACHE/locks/chromium" install_chromium
