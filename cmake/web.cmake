# dist/web/: a standalone reactor module, which the npm package instantiates without Emscripten's
# JavaScript, and beside it what is fetched on first use: the library's packs and the side modules.

block()
    set(assets "${PROJECT_SOURCE_DIR}/js/runtime/assets.ts")
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${assets}")
    file(STRINGS "${assets}" names REGEX "^ +\"[a-z_0-9]+\\.pack\"")
    string(REGEX MATCHALL "web/[a-z_0-9]+\\.pack" names "${names}")
    list(TRANSFORM names PREPEND "${PROJECT_BINARY_DIR}/" OUTPUT_VARIABLE packs)
    file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/web")
    file(GLOB splitter_modules CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/tools/packs/*.erl")
    file(GLOB splitter_headers CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/tools/packs/*.hrl")
    set(boot_functions "${PROJECT_SOURCE_DIR}/tools/boot_functions.txt")
    add_custom_command(OUTPUT ${packs}
        COMMAND "${CMAKE_COMMAND}" -E make_directory splitter
        COMMAND "${CLAUSE_ERLC}" -o splitter ${splitter_modules}
        COMMAND "${CMAKE_COMMAND}" -E env "ERL_FLAGS=+S 1 +sbwt none -pa splitter"
            "${CLAUSE_ESCRIPT}" splitter/split_library.beam "${CLAUSE_LIBRARY_PACK}" "${boot_functions}" ${packs}
        DEPENDS ${splitter_modules} ${splitter_headers} "${boot_functions}" library_pack "${CLAUSE_LIBRARY_PACK}"
        COMMENT "Splitting the library into packs"
        VERBATIM)
    foreach(pack name IN ZIP_LISTS packs names)
        clause_publish("${pack}" ${name})
    endforeach()
endblock()

clause_find_sources(host_sources wasm_glue/web)
list(FILTER host_sources EXCLUDE REGEX "/side_module/")
add_executable(clause ${host_sources})
set_target_properties(clause PROPERTIES SUFFIX .wasm)
target_link_libraries(clause PRIVATE clause_runtime)
list(FILTER host_sources EXCLUDE REGEX "/(beam_columns|bridge|fetched_math)\\.cpp")
set_source_files_properties(${host_sources} PROPERTIES COMPILE_OPTIONS -Os)
target_link_options(clause PRIVATE ${CLAUSE_MACHINE_FLAGS} -fno-exceptions -Wno-version-check
    "$<IF:$<BOOL:${CLAUSE_WASM_OPT}>,-O2,-O1>"
    "$<IF:$<BOOL:${CLAUSE_WASM_NAMES}>,--profiling-funcs,LINKER:--compress-relocations>"
    --no-entry -sSTANDALONE_WASM -sPURE_WASI -sFILESYSTEM=0 -sASSERTIONS=0 -sSUPPORT_LONGJMP=0
    -sINITIAL_MEMORY=12MB
    -sALLOW_TABLE_GROWTH -sALLOW_MEMORY_GROWTH -sMAXIMUM_MEMORY=${CLAUSE_WASM_MEMORY_BYTES} -sABORTING_MALLOC=0
    # For wasm_glue/web/memory_limit.cpp.
    LINKER:--wrap=emscripten_resize_heap
    # With the stack below the data, an overflow traps instead of corrupting it.
    -sSTACK_SIZE=${CLAUSE_WASM_STACK_BYTES} LINKER:--stack-first)
clause_publish(clause web/clause.wasm)

include(cmake/side_modules.cmake)
include(cmake/math_module.cmake)

block()
    set(warmer "${PROJECT_SOURCE_DIR}/tools/make_warm_memory.js")
    set(inputs "${PROJECT_BINARY_DIR}/web/boot.pack" "${PROJECT_SOURCE_DIR}/tools/boot_functions.txt")
    set(memory "${PROJECT_BINARY_DIR}/warm.memory")
    add_custom_command(OUTPUT "${memory}"
        COMMAND "${CLAUSE_NODE}" "${warmer}" $<TARGET_FILE:clause> ${inputs} "${memory}"
        DEPENDS "${warmer}" clause ${inputs}
        COMMENT "Warming up a memory for the command"
        VERBATIM)
    clause_publish("${memory}" runtime/warm.memory)
endblock()
