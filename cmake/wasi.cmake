# dist/clause.wasm, a command module that imports only WASI preview 1, and in dist/runtime/ the bare runtimes that
# it and the programs of `clause build` are made of.

find_program(CLAUSE_NODE node REQUIRED)

# With the stack below the data, an overflow traps instead of corrupting it.
add_link_options(-fno-exceptions
    "LINKER:-z,stack-size=${CLAUSE_WASM_STACK_BYTES},--stack-first,--max-memory=${CLAUSE_WASM_MEMORY_BYTES}"
    "LINKER:--strip-debug,--compress-relocations$<$<NOT:$<BOOL:${CLAUSE_WASM_NAMES}>>:,--strip-all>"
    "$<$<BOOL:${CLAUSE_WASM_NAMES}>:LINKER:--keep-section=name>")

target_sources(crypto_builtins PRIVATE wasm_glue/libcrypto/wasi_random.cpp)

clause_find_sources(host_sources wasm_glue/wasi posix)
add_library(clause_host OBJECT ${host_sources})
target_link_libraries(clause_host PUBLIC clause_runtime)
# For wasm_glue/wasi/memory_limit.cpp.
target_link_options(clause_host INTERFACE LINKER:--wrap=sbrk)

# clause_bare_runtime(NAME EXTENSION...): dist/runtime/NAME.wasm, without those extensions.
function(clause_bare_runtime name)
    # Its own list of builtins takes the place of the one in clause_runtime.
    add_executable(${name}_runtime builtins/builtins.cpp)
    list(TRANSFORM ARGN PREPEND -UCLAUSE_LINKS_)
    target_compile_options(${name}_runtime PRIVATE ${ARGN})
    target_link_libraries(${name}_runtime PRIVATE clause_host)
    target_link_options(${name}_runtime PRIVATE LINKER:--export=clause_description)
    clause_publish(${name}_runtime runtime/${name}.wasm)
endfunction()

clause_bare_runtime(plain CLAUSE_LINKER CRYPTO)
clause_bare_runtime(crypto CLAUSE_LINKER)

add_executable(link_tool wasm_glue/link_tool/main.cpp)
target_link_libraries(link_tool PRIVATE clause_runtime)

set(program "${PROJECT_BINARY_DIR}/clause.wasm")
add_custom_command(OUTPUT "${program}"
    COMMAND "${CMAKE_COMMAND}" -E env "CLAUSE_WASM=$<TARGET_FILE:link_tool>"
        "${CLAUSE_NODE}" --no-warnings "${PROJECT_SOURCE_DIR}/tools/targets/wasi_main.js"
        "$<TARGET_FILE:crypto_runtime>" "${CLAUSE_LIBRARY_PACK}" "${program}"
    DEPENDS link_tool crypto_runtime library_pack "${CLAUSE_LIBRARY_PACK}"
    COMMENT "Compiling the hot parts of OTP ahead of time"
    VERBATIM)
clause_publish("${program}" clause.wasm)
