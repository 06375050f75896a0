# build/native-fuzz/fuzzer: the runtime under libFuzzer. See docs/fuzzing.md.

# Only the code under test reports its coverage: the rest would mislead the search, and keeps the objects
# of native-asan.
set(covered_paths core/bits/packet core/code/ core/compiler/ core/external/ core/interpreter/emit core/library/
    builtins/accelerators/ "builtins/binary/(http|packets|tls_record)" "builtins/ets/(key_pattern|match|select)"
    native/jit/ wasm_glue/web/assets/)
list(JOIN covered_paths "|" pattern)
set(columns "${PROJECT_SOURCE_DIR}/wasm_glue/web/assets/beam_columns.cpp")
set(covered ${runtime_sources} ${host_sources} "${columns}")
list(FILTER covered INCLUDE REGEX "/(${pattern})")
set_source_files_properties(${covered} PROPERTIES COMPILE_OPTIONS -fsanitize=fuzzer-no-link)

clause_find_sources(fuzzer_sources tests_native/fuzz)
add_executable(fuzzer ${fuzzer_sources} "${columns}")
target_link_libraries(fuzzer PRIVATE clause_host)
# Clang would put libstdc++ right after libFuzzer, and its operator new so before the runtime's.
target_link_options(fuzzer PRIVATE -fsanitize=fuzzer -nostdlib++)
string(APPEND CMAKE_CXX_STANDARD_LIBRARIES " -l:libstdc++.a")
