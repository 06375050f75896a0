# Writes analysis_flags.rsp: the flags with which a plain clang front end parses this target's sources.
# `./dev check` and clang-tidy read it, so they also work on headers and on files not yet built.

if(CLAUSE_TARGET STREQUAL "web")
    execute_process(COMMAND "${CMAKE_CXX_COMPILER}" --cflags -fno-exceptions
        OUTPUT_VARIABLE flags COMMAND_ERROR_IS_FATAL ANY)
    separate_arguments(flags UNIX_COMMAND "${flags}")
    # Each side module has its own.
    list(APPEND flags -DCLAUSE_FAMILIES=re_families)
else()
    set(flags "--sysroot=${CMAKE_SYSROOT}")
    if(CLAUSE_TARGET STREQUAL "wasi")
        list(APPEND flags "--target=${CMAKE_CXX_COMPILER_TARGET}")
    else()
        # clang-tidy lives in another prefix, and would not find the compiler's libstdc++.
        list(APPEND flags "--gcc-toolchain=$ENV{CLAUSE_CACHE}/env")
    endif()
endif()

list(APPEND flags --no-default-config -Qunused-arguments ${CLAUSE_LANGUAGE_FLAGS} ${CLAUSE_WARNING_FLAGS}
    ${CLAUSE_MACHINE_FLAGS} -DCLAUSE_ASSERTIONS "-I${PROJECT_SOURCE_DIR}")

# Analysis needs a file to embed, but not megabytes of it.
file(CONFIGURE OUTPUT "${PROJECT_BINARY_DIR}/analysis/library.pack" CONTENT "\n")
list(APPEND flags "--embed-dir=${PROJECT_BINARY_DIR}/analysis")

get_property(libraries GLOBAL PROPERTY CLAUSE_THIRD_PARTY)
foreach(library IN LISTS libraries)
    get_property(folders TARGET ${library} PROPERTY INTERFACE_INCLUDE_DIRECTORIES)
    get_property(definitions TARGET ${library} PROPERTY INTERFACE_COMPILE_DEFINITIONS)
    get_property(options TARGET ${library} PROPERTY INTERFACE_COMPILE_OPTIONS)
    list(TRANSFORM folders PREPEND -isystem)
    list(TRANSFORM definitions PREPEND -D)
    list(APPEND flags ${folders} ${definitions} ${options})
endforeach()

list(JOIN flags "\"\n\"" lines)
file(CONFIGURE OUTPUT "${PROJECT_BINARY_DIR}/analysis_flags.rsp" CONTENT "\"${lines}\"\n")
