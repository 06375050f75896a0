#!/usr/bin/env bash
# libcrypto.sh native|wasm SOURCE COMPILER...: builds OpenSSL's libcrypto into the cache, once for each version
# and set of options, and prints the folder that holds libcrypto.a and include/.
set -euo pipefail
source "$(dirname "$0")/../lib/environment.sh"

machine=$1
source=$2
compiler=${*:3}

# Only what OTP's crypto uses. Without modules, the legacy provider is built in.
options=(no-{shared,module,engine,apps,tests,docs,makedepend,err,filenames,atexit,async,thread-pool,ui-console}
    no-{sock,dgram,quic,tls,dtls,http,ocsp,cmp,cms,ct,ts,comp,srp,psk,rfc3779,multiblock}
    no-{aria,camellia,cast,idea,seed,mdc2,whirlpool,sm2,gost,ocb,siv,argon2,scrypt,siphash}
    enable-legacy -w -ffunction-sections -fdata-sections -fvisibility=hidden)
rules=()
if [[ $machine == native ]]; then
    # The folders are Debian's, where its FIPS provider and that provider's configuration would be.
    options+=("linux-$(uname -m)" --prefix=/usr "--libdir=lib/$(uname -m)-linux-gnu" --openssldir=/usr/lib/ssl
        enable-ec_nistp_64_gcc_128 -O2)
    # OpenSSL writes ChaCha20 and Poly1305 for AVX-512 only if the assembler is GNU's, which comes with clang's package.
    compiler+=" -fno-integrated-as"
else
    # Position-independent, so that one archive serves the WASI module and the web's extension.
    options+=(linux-generic32 --openssldir=/ssl --with-rand-seed=getrandom -D_WASI_EMULATED_GETPID
        no-{asm,threads,dso,stdio,posix-io,secure-memory,autoload-config} enable-ec_nistp_64_gcc_128 -Os)
    # Small code, but for the primitives.
    for folder in aes bn chacha des ec md5 ml_dsa ml_kem modes poly1305 sha; do
        rules+=("--eval=crypto/$folder/%.o: CFLAGS += -O2")
    done
    # Keccak splits its words in two unless it knows the processor for one with 64-bit registers.
    rules+=("--eval=crypto/sha/%keccak1600.o: CFLAGS += -D__ia64 -DKECCAK_COMPLEMENTING_TRANSFORM")
    # Where libcrypto expects assembly, wasm_glue/libcrypto has SIMD.
    rules+=("--eval=providers/%_aes_hw.o providers/%_aes_gcm_hw.o: CFLAGS += -DAES_CTR_ASM"
        "--eval=crypto/modes/%gcm128.o: CFLAGS += -DGHASH_ASM" "--eval=crypto/sha/%sha256.o: CFLAGS += -DSHA256_ASM")
fi

version=$(cat "$source/VERSION.dat" <(head -n 1 "$source/debian/changelog" 2>/dev/null))
key=$(cksum <<<"$source $version $compiler ${options[*]} ${rules[*]}")
prefix=$CLAUSE_CACHE/libcrypto/$machine-${key%% *}

compile() {
    CC="ccache $compiler" AR=llvm-ar RANLIB=llvm-ranlib perl "$source/Configure" "${options[@]}" &&
        make --silent --jobs "$CLAUSE_JOBS" build_generated &&
        CCACHE_COMPILERTYPE=clang make --silent --jobs "$CLAUSE_JOBS" "${rules[@]}" libcrypto.a
}

build() {
    [[ -d $prefix ]] && return
    require make
    PATH=$CLAUSE_CACHE/make/bin:$PATH
    announce "Building libcrypto ($machine), which takes some minutes, once"
    # One folder for all sets of options, so that ccache knows the objects that they share.
    local scratch=$CLAUSE_CACHE/libcrypto/$machine.partial
    rm -rf "$scratch"
    mkdir -p "$scratch/installed/include/openssl"
    cd "$scratch"
    compile >build.log 2>&1 || fail "libcrypto did not build:"$'\n'"$(tail -n 40 build.log)"
    cp "$source"/include/openssl/*.h include/openssl/*.h installed/include/openssl
    mv libcrypto.a installed
    mv installed "$prefix"
    rm -rf "$scratch"
}

[[ -d $prefix ]] || with_lock "$CLAUSE_CACHE/locks/libcrypto-$machine" build >&2
echo "$prefix"
