#!/usr/bin/env bash
# Assembles a toolchain laid out as wasi-sdk is, from the pinned clang and Debian's WASI libraries.
set -euo pipefail
source "$(dirname "$0")/../lib/environment.sh"
source "$CLAUSE_ROOT/tools/lib/debian.sh"

target=wasm32-wasip1

is_installed() { [[ -x $WASI_SDK_PATH/bin/clang ]]; }

# clang would otherwise run whichever wasm-opt it finds on every link.
write_driver() {
    cat >"sdk/bin/$1" <<END
#!/bin/sh
exec "$CLAUSE_CACHE/env/bin/$1" --no-default-config --target=$target \\
    --sysroot="$WASI_SDK_PATH/share/wasi-sysroot" -resource-dir="$WASI_SDK_PATH/lib/clang" \\
    --start-no-unused-arguments --no-wasm-opt --end-no-unused-arguments "\$@"
END
    chmod +x "sdk/bin/$1"
}

assemble() {
    is_installed && return
    announce "Installing the WASI toolchain into $WASI_SDK_PATH"
    local scratch=$WASI_SDK_PATH.partial sysroot=sdk/share/wasi-sysroot file tool
    rm -rf "$scratch"
    mkdir -p "$scratch"
    cd "$scratch"
    from_trixie download wasi-libc libc++-22-dev-wasm32 libc++abi-22-dev-wasm32 libclang-rt-22-dev-wasm32
    for file in ./*.deb; do dpkg -x "$file" debian; done

    # clang looks for the target's libc++ headers only if the generic folder exists.
    mkdir -p sdk/bin "$sysroot/include/c++/v1" "$sysroot/lib" sdk/lib/clang/lib/wasm32-unknown-wasip1
    cp -rL debian/usr/include/wasm32-wasi "$sysroot/include/$target"
    cp -rL debian/usr/lib/wasm32-wasi "$sysroot/lib/$target"
    cp debian/usr/lib/llvm-22/lib/clang/22/lib/wasi/libclang_rt.builtins-wasm32.a \
        sdk/lib/clang/lib/wasm32-unknown-wasip1/libclang_rt.builtins.a
    ln -s "$(clang -print-resource-dir)/include" sdk/lib/clang/include
    for tool in llvm-ar llvm-ranlib wasm-ld; do ln -s "$CLAUSE_CACHE/env/bin/$tool" sdk/bin/; done
    write_driver clang
    write_driver clang++
    mv sdk "$WASI_SDK_PATH"
    rm -rf "$scratch"
}

is_installed && exit
[[ $WASI_SDK_PATH == "$CLAUSE_CACHE/wasi-sdk" ]] || fail "WASI_SDK_PATH=$WASI_SDK_PATH holds no bin/clang"
require compilers
with_lock "$CLAUSE_CACHE/locks/wasi-sdk" assemble
