# Downloads from Debian trixie without root, through the mirror that this system's apt already uses.
# Its apt state is private, so the system's own package lists stay untouched.

debian_state=$CLAUSE_CACHE/apt

debian_mirror() {
    apt-get indextargets --no-release-info --format '$(REPO_URI)' | grep -v security | sed -n 1p
}

debian_keyring() {
    dpkg -L debian-archive-keyring | grep '/debian-archive-keyring.gpg$' | sed -n 1p
}

trixie_apt() {
    apt-get -qq -o Acquire::Retries=3 -o Acquire::Languages=none -o APT::Sandbox::User="$(id -un)" \
        -o Dir::Etc::sourcelist="$debian_state/sources.list" -o Dir::Etc::sourceparts=/dev/null \
        -o Dir::State::lists="$debian_state/lists" -o Dir::Cache="$debian_state/cache" "$@"
}

update_trixie_index() {
    # A point release removes the files that an old index names.
    [[ -n $(find "$debian_state/updated" -mmin -60 2>/dev/null) ]] && return
    local mirror keyring kind
    mirror=${CLAUSE_DEBIAN_MIRROR:-$(debian_mirror)} || fail "set CLAUSE_DEBIAN_MIRROR to a Debian mirror"
    keyring=${CLAUSE_DEBIAN_KEYRING:-$(debian_keyring)} ||
        fail "install debian-archive-keyring, or set CLAUSE_DEBIAN_KEYRING to a copy of its keyring"
    mkdir -p "$debian_state/lists/partial" "$debian_state/cache"
    for kind in deb deb-src; do
        echo "$kind [signed-by=$keyring] $mirror trixie main"
    done >"$debian_state/sources.list"
    announce "Reading the index of Debian trixie"
    trixie_apt update --error-on=any ||
        fail "$mirror does not serve Debian trixie; set CLAUSE_DEBIAN_MIRROR to a mirror that does"
    touch "$debian_state/updated"
}

# from_trixie APT_ARGUMENT...: runs a downloading apt-get command in the current directory.
from_trixie() {
    with_lock "$CLAUSE_CACHE/locks/apt" update_trixie_index
    trixie_apt "$@"
}
