#!/usr/bin/env bash
# Installs Debian's FIPS provider of OpenSSL for the tests, with a configuration that names it.
set -euo pipefail
source "$(dirname "$0")/../lib/environment.sh"
source "$CLAUSE_ROOT/tools/lib/debian.sh"

destination=$CLAUSE_CACHE/fips

install() {
    [[ -d $destination ]] && return
    announce "Installing OpenSSL's FIPS provider"
    local scratch=$destination.partial
    rm -rf "$scratch"
    mkdir -p "$scratch"
    cd "$scratch"
    from_trixie download openssl-provider-fips
    dpkg -x ./*.deb debian
    mv debian/usr/lib/*/ossl-modules/fips.so .
    rm -r ./*.deb debian
    printf '%s\n' 'openssl_conf = start' '[start]' 'providers = providers' '[providers]' 'fips = fips_sect' >openssl.cnf
    openssl fipsinstall -quiet -module ./fips.so -out section.cnf
    cat section.cnf >>openssl.cnf
    mv "$scratch" "$destination"
}

require compilers
with_lock "$CLAUSE_CACHE/locks/fips" install
