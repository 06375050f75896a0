#!/usr/bin/env bash
# Builds jiffy, a NIF library that others wrote, against the pinned OTP. Its own tests are compiled with it.
set -euo pipefail
source "$(dirname "$0")/../lib/environment.sh"

source=$CLAUSE_CACHE/sources/erlang-jiffy
destination=$CLAUSE_CACHE/jiffy

build() {
    [[ -d $destination ]] && return
    announce "Building jiffy"
    local scratch=$destination.partial
    rm -rf "$scratch"
    mkdir -p "$scratch"/{ebin,priv,test,objects}
    cd "$scratch/objects"
    local flags=(-O2 -w -fPIC -I "$CLAUSE_CACHE/otp/lib/erlang/usr/include" -I "$source/c_src")
    clang "${flags[@]}" -c "$source"/c_src/*.c
    clang++ "${flags[@]}" -shared ./*.o "$source"/c_src/{,double-conversion/}*.cc -o ../priv/jiffy.so
    cd ..
    erlc -W0 -o ebin "$source"/src/*.erl "$source"/test/*.erl
    cp -R "$source/test/cases" test
    rm -r objects
    mv "$scratch" "$destination"
}

require compilers otp
"$CLAUSE_ROOT/tools/install/debian_source.sh" erlang-jiffy "$source"
with_lock "$CLAUSE_CACHE/locks/jiffy" build
