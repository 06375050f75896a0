# Installs a browser from the system's apt: for the system as root, else unpacked into the cache.

is_installed() { command -v "$browser" >/dev/null; }

install_for_the_system() {
    apt-get -qq update
    DEBIAN_FRONTEND=noninteractive apt-get -qq install --no-install-recommends "$browser"
}

private_apt() {
    apt-get -qq -o Debug::NoLocking=1 -o Dir::State::lists="$prefix/apt/lists" -o Dir::Cache="$prefix/apt" "$@"
}

# apt works out which libraries this system lacks, and they are unpacked beside the browser.
unpack_into_the_cache() {
    rm -rf "$prefix"
    mkdir -p "$prefix"/{bin,apt/lists/partial,apt/archives/partial}
    private_apt update
    private_apt install --download-only --no-install-recommends "$browser"
    local file libraries
    for file in "$prefix"/apt/archives/*.deb; do dpkg -x "$file" "$prefix/root"; done
    rm -rf "$prefix/apt"
    libraries=$(find "$prefix/root" -name 'lib*.so*' -printf '%h\n' | sort -u | paste -sd :)
    cat >"$prefix/bin/$browser" <<END
#!/bin/sh
export LD_LIBRARY_PATH="$libraries" XDG_DATA_HOME="$prefix/root/usr/share"
[ -d /etc/fonts ] || export FONTCONFIG_PATH="$prefix/root/etc/fonts"
exec "$prefix/root/usr/lib/$browser/$browser" "\$@"
END
    chmod +x "$prefix/bin/$browser"
}

install_browser() {
    is_installed && return
    announce "Installing $browser"
    if ((EUID == 0)); then install_for_the_system; else unpack_into_the_cache; fi
}

# require_browser PACKAGE: the functions above see its two variables.
require_browser() {
    local browser=$1 prefix=$CLAUSE_CACHE/$1
    is_installed || with_lock "$CLAUSE_CACHE/locks/browser" install_browser
}
