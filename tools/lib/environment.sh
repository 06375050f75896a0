# Sourced by every script: says where the tools live, puts them on PATH and installs them on demand.

CLAUSE_ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd -P)
export CLAUSE_ROOT
export CLAUSE_CACHE=${XDG_CACHE_HOME:-$HOME/.cache}/clause
export CLAUSE_JOBS=${CLAUSE_JOBS:-$(nproc)}
export WASI_SDK_PATH=${WASI_SDK_PATH:-$CLAUSE_CACHE/wasi-sdk}
export EM_BINARYEN_ROOT=$CLAUSE_CACHE/binaryen
export EM_CACHE=$CLAUSE_CACHE/emcache
export CCACHE_DIR=$CLAUSE_CACHE/ccache
# The runtime survives a failed allocation, and its tests provoke some.
export ASAN_OPTIONS=${ASAN_OPTIONS:-allocator_may_return_null=1}

# Binaryen comes first because Emscripten's prefix holds an older one. OTP's inner bin/ leaves out
# the Perl and ncurses programs of its prefix.
tool_path=$CLAUSE_CACHE/binaryen/bin:$CLAUSE_CACHE/env/bin:$CLAUSE_CACHE/otp/lib/erlang/bin
tool_path+=:$CLAUSE_CACHE/linters/bin:$CLAUSE_CACHE/chromium/bin
[[ $PATH == "$tool_path":* ]] || export PATH=$tool_path:$PATH

# Progress goes to stderr, so that the output of `./dev run` is the program's alone.
announce() { printf '==> %s\n' "$*" >&2; }

fail() {
    printf 'dev: %s\n' "$*" >&2
    exit 1
}

# with_lock FILE COMMAND...: runs the command while no other holder of FILE does.
with_lock() {
    local lock=$1
    shift
    mkdir -p "$(dirname "$lock")"
    (
        flock --nonblock 9 || {
            announce "Waiting for another run to release $(basename "$lock")"
            flock 9
        }
        "$@" 9>&-
    ) 9>"$lock"
}

# require TOOL...: installs whichever of the tools is missing.
require() {
    local tool
    for tool; do
        case $tool in
            compilers | binaryen | otp | libdeflate | linters | make | zip | languages) "$CLAUSE_ROOT/tools/install/conda_prefix.sh" "$tool" ;;
            *) "$CLAUSE_ROOT/tools/install/$tool.sh" ;;
        esac >&2 </dev/null || exit
    done
}
