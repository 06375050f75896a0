# dist/web/math.wasm: the transcendental functions of math. Emscripten's libc is not position-independent, so they
# are compiled from its sources.

block()
    set(builtins "${PROJECT_SOURCE_DIR}/builtins/number/transcendental.cpp")
    get_property(sources TARGET clause_runtime PROPERTY SOURCES)
    list(REMOVE_ITEM sources "${builtins}")
    set_property(TARGET clause_runtime PROPERTY SOURCES ${sources})
    add_library(math_builtins OBJECT EXCLUDE_FROM_ALL "${builtins}" wasm_glue/web/side_module/math.cpp)
    target_link_libraries(math_builtins PRIVATE clause_flags)

    set(musl "${EMSCRIPTEN_ROOT_PATH}/system/lib/libc/musl")
    set(names acos acosh asin asinh atan atan2 atanh cos cosh erf exp exp_data expm1 log log_data log10 log1p log2
        log2_data pow pow_data sin sinh tan tanh __cos __sin __tan __expo2 __rem_pio2 __rem_pio2_large
        __math_divzero __math_invalid __math_oflow __math_uflow __math_xflow)
    list(TRANSFORM names REPLACE ".+" "${musl}/src/math/\\0.c")
    add_library(libm STATIC EXCLUDE_FROM_ALL ${names})
    target_include_directories(libm PRIVATE "${musl}/src/internal" "${musl}/src/include")
    target_compile_definitions(libm PRIVATE _XOPEN_SOURCE=700)
    target_compile_options(libm PRIVATE -w -fPIC -fvisibility=hidden)
endblock()

clause_side_module(math $<TARGET_FILE:libm>)
