# Configures and builds a CMake preset in build/PRESET. Concurrent runs on one preset take turns.

require_tools_of() {
    case $1 in
        native | native-debug | native-asan | native-fuzz | native-tsan) require compilers otp ;;
        wasi) require compilers otp wasi_sdk ;;
        web) require compilers otp binaryen libdeflate wasi_sdk ;;
        *) fail "unknown preset '$1': choose native, wasi, web, native-debug, native-asan, native-fuzz or native-tsan" ;;
    esac
}

# Ninja would reconfigure by itself, but checking and linting do not run it.
is_configured() {
    local manifest=$CLAUSE_ROOT/build/$1/build.ninja
    [[ -f $manifest && -z $(find "$CLAUSE_ROOT"/{CMakeLists.txt,CMakePresets.json,cmake} -type f -newer "$manifest") ]]
}

run_cmake_configure() {
    is_configured "$1" && return
    announce "Configuring $1"
    cmake -S "$CLAUSE_ROOT" --preset "$1" --log-level=WARNING -Wno-unused-cli >/dev/null
}

configure_preset() {
    require_tools_of "$1"
    is_configured "$1" || with_lock "$CLAUSE_ROOT/build/$1.lock" run_cmake_configure "$1"
}

# build_preset PRESET [TARGET...]: goes on after an error, so that one run reports them all.
build_preset() {
    local preset=$1
    shift
    configure_preset "$preset" || return
    announce "Building $preset" "$@"
    with_lock "$CLAUSE_ROOT/build/$preset.lock" \
        ninja -C "$CLAUSE_ROOT/build/$preset" -j "$CLAUSE_JOBS" -k 0 "$@" >&2
}

# The preset whose flags a C++ file is checked and linted with.
preset_of_file() {
    case $(realpath --relative-to="$CLAUSE_ROOT" "$1") in
        wasm_glue/web/*) echo web ;;
        wasm_glue/*) echo wasi ;;
        *) echo native ;;
    esac
}

# The response file with which a plain clang front end parses the preset's sources.
analysis_flags_of() { echo "$CLAUSE_ROOT/build/$1/analysis_flags.rsp"; }
