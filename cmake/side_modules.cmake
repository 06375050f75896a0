# On the web an extension is a side module, dist/web/NAME.wasm: position-independent code that shares the
# runtime's memory, table and stack. The runtime exports just what these import.

find_program(CLAUSE_NODE node REQUIRED)

# clause_side_module(NAME ARCHIVE...): the extension NAME.
function(clause_side_module name)
    target_sources(${name}_builtins PRIVATE wasm_glue/web/side_module/start.cpp)
    target_compile_definitions(${name}_builtins PRIVATE CLAUSE_FAMILIES=${name}_families)
    target_compile_options(${name}_builtins PRIVATE -fPIC -fvisibility=hidden)

    set(linker "${PROJECT_SOURCE_DIR}/tools/link_side_module.js")
    set(module "${PROJECT_BINARY_DIR}/${name}.wasm")
    add_custom_command(OUTPUT "${module}" "${module}.exports"
        COMMAND "${CLAUSE_NODE}" "${linker}" "${module}" $<TARGET_FILE:clause_runtime>
            "$<IF:$<BOOL:${CLAUSE_WASM_NAMES}>,--keep-section=name,--compress-relocations>"
            $<TARGET_OBJECTS:${name}_builtins> ${ARGN}
        DEPENDS "${linker}" clause_runtime ${ARGN} ${name}_builtins $<TARGET_OBJECTS:${name}_builtins>
        COMMENT "Linking ${name}.wasm"
        COMMAND_EXPAND_LISTS VERBATIM)
    add_custom_target(${name}_side_module DEPENDS "${module}")
    clause_publish("${module}" web/${name}.wasm)
    add_dependencies(publish_web_${name}_wasm ${name}_side_module)

    add_dependencies(clause ${name}_side_module)
    target_link_options(clause PRIVATE "@${module}.exports")
    set_property(TARGET clause APPEND PROPERTY LINK_DEPENDS "${module}.exports")
endfunction()

target_compile_options(pcre2 PRIVATE -fPIC -fvisibility=hidden)
clause_side_module(re $<TARGET_FILE:pcre2>)
clause_side_module(zstd $<TARGET_FILE:zstd>)
clause_side_module(clause_linker)
clause_side_module(accelerators)
clause_side_module(crypto $<TARGET_FILE:libcrypto_simd> "${CLAUSE_LIBCRYPTO}")
target_sources(crypto_builtins PRIVATE wasm_glue/web/side_module/wasi_libc.cpp)

target_link_options(clause PRIVATE LINKER:--export=__stack_pointer)
