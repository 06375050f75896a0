# dist/clause.wasm: a command module that imports only WASI preview 1.

clause_find_sources(host_sources wasm_glue/wasi posix)
add_executable(clause ${host_sources})
set_target_properties(clause PROPERTIES SUFFIX .wasm)
target_link_libraries(clause PRIVATE clause_runtime clause_embedded_library)
# With the stack below the data, an overflow traps instead of corrupting it.
target_link_options(clause PRIVATE -fno-exceptions
    "LINKER:-z,stack-size=${CLAUSE_WASM_STACK_BYTES},--stack-first,--max-memory=${CLAUSE_WASM_MEMORY_BYTES}"
    "LINKER:--strip-debug$<$<NOT:$<BOOL:${CLAUSE_WASM_NAMES}>>:,--strip-all>"
    "$<$<BOOL:${CLAUSE_WASM_NAMES}>:LINKER:--keep-section=name>")
clause_publish(clause clause.wasm)
