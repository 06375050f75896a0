# dist/web/: a standalone reactor module, which the npm package instantiates without Emscripten's
# JavaScript, and the library archive beside it.

clause_publish("${CLAUSE_LIBRARY_PACK}" web/library.pack)
add_dependencies(publish_web_library_pack library_pack)

clause_find_sources(host_sources wasm_glue/web)
add_executable(clause ${host_sources})
set_target_properties(clause PROPERTIES SUFFIX .wasm)
target_link_libraries(clause PRIVATE clause_runtime)
target_link_options(clause PRIVATE ${CLAUSE_MACHINE_FLAGS} -fno-exceptions -Wno-version-check
    "$<IF:$<BOOL:${CLAUSE_WASM_OPT}>,-O2,-O1>"
    "$<$<BOOL:${CLAUSE_WASM_NAMES}>:--profiling-funcs>"
    --no-entry -sSTANDALONE_WASM -sPURE_WASI -sFILESYSTEM=0 -sASSERTIONS=0 -sSUPPORT_LONGJMP=0
    -sALLOW_TABLE_GROWTH -sALLOW_MEMORY_GROWTH -sMAXIMUM_MEMORY=${CLAUSE_WASM_MEMORY_BYTES} -sABORTING_MALLOC=0
    # For wasm_glue/web/memory_limit.cpp.
    LINKER:--wrap=emscripten_resize_heap
    # With the stack below the data, an overflow traps instead of corrupting it.
    -sSTACK_SIZE=${CLAUSE_WASM_STACK_BYTES} LINKER:--stack-first)
clause_publish(clause web/clause.wasm)
