#!/usr/bin/env bash
# conda_prefix.sh TOOL: installs one group of pinned conda-forge packages into the cache.
set -euo pipefail
source "$(dirname "$0")/../lib/environment.sh"

# The groups cannot share a prefix: Emscripten pins its own Binaryen and LLVM.
case $1 in
    compilers) folder=env packages=(emscripten=4.0.9 clang=21 nodejs=26 cmake=4 ninja=1 ccache=4) ;;
    binaryen) folder=binaryen packages=(binaryen=121) ;;
    otp) folder=otp packages=(erlang=29.0.1) ;;
    linters) folder=linters packages=(clang-tools=22.1.0 clang-22=22.1.0) ;;
    zip) folder=zip packages=(zip=3.0 unzip=6.0) ;;
    libdeflate) folder=libdeflate packages=(libdeflate=1.26) ;;
    make) folder=make packages=(make=4 perl=5) ;;
    languages) folder=languages packages=(erlang=29.0.1 elixir=1.19.5 gleam=1.14.0) ;;
    *) fail "no conda packages are listed for $1" ;;
esac
prefix=$CLAUSE_CACHE/$folder
# Written last, so an interrupted installation or a changed pin is installed again.
receipt=$prefix/.clause-packages

is_installed() { [[ -f $receipt && $(<"$receipt") == "${packages[*]}" ]]; }

find_installer() {
    local candidate
    for candidate in micromamba mamba conda "${MAMBA_EXE:-}" "${CONDA_EXE:-}"; do
        command -v "$candidate" && return
    done
    fail "micromamba, mamba or conda is needed to install the pinned tools, and none is on PATH.
micromamba is a single program that needs no root. Get it with

    \"\${SHELL}\" <(curl -L micro.mamba.pm/install.sh)

then open a new shell and run this command again."
}

install_prefix() {
    is_installed && return
    local installer
    installer=$(find_installer)
    announce "Installing ${packages[*]} into $prefix"
    rm -rf "$prefix"
    "$installer" create --yes --prefix "$prefix" --override-channels --channel conda-forge "${packages[@]}"
    echo "${packages[*]}" >"$receipt"
}

is_installed || with_lock "$CLAUSE_CACHE/locks/$folder" install_prefix
