# Third-party libraries, from Debian trixie's source packages. The sources live in the per-user cache,
# and ccache keeps their objects, so each is fetched once and compiled once per target for all clones.

# clause_source_of(PACKAGE VARIABLE [NAME]): the folder named by CLAUSE_<NAME>_SOURCE, else the fetched one.
# NAME is that of the package by default.
function(clause_source_of package variable)
    list(APPEND ARGN ${package})
    list(GET ARGN 0 name)
    string(MAKE_C_IDENTIFIER "CLAUSE_${name}_SOURCE" option)
    string(TOUPPER "${option}" option)
    set(${option} "" CACHE PATH "A local copy of the source of ${package}, used instead of fetching it")
    set(folder "${${option}}")
    if(NOT folder)
        set(folder "$ENV{CLAUSE_CACHE}/sources/${package}")
        if(NOT IS_DIRECTORY "${folder}")
            execute_process(COMMAND "${PROJECT_SOURCE_DIR}/tools/install/debian_source.sh" ${package} "${folder}"
                COMMAND_ERROR_IS_FATAL ANY)
        endif()
    endif()
    set(${variable} "${folder}" PARENT_SCOPE)
endfunction()

# clause_third_party(NAME INCLUDE FOLDER... [ROOT FOLDER SOURCES FILE...]): header-only without SOURCES.
function(clause_third_party name)
    cmake_parse_arguments(PARSE_ARGV 1 given "" ROOT "INCLUDE;SOURCES")
    set_property(GLOBAL APPEND PROPERTY CLAUSE_THIRD_PARTY ${name})
    if(NOT given_SOURCES)
        add_library(${name} INTERFACE)
        target_include_directories(${name} SYSTEM INTERFACE ${given_INCLUDE})
        return()
    endif()
    list(TRANSFORM given_SOURCES PREPEND "${given_ROOT}/")
    add_library(${name} STATIC EXCLUDE_FROM_ALL ${given_SOURCES})
    target_include_directories(${name} SYSTEM PUBLIC ${given_INCLUDE})
    target_compile_options(${name} PRIVATE -w)
endfunction()

set(generated "${PROJECT_BINARY_DIR}/third_party")

clause_source_of(zlib source)
clause_third_party(zlib INCLUDE "${source}" ROOT "${source}" SOURCES
    adler32.c compress.c crc32.c deflate.c inffast.c inflate.c inftrees.c trees.c uncompr.c zutil.c)
target_compile_definitions(zlib PUBLIC ZLIB_CONST)
# Emscripten turns on large files for C++ alone, which would give callers a wider z_off_t than zlib's own.
if(CLAUSE_TARGET STREQUAL "web")
    target_compile_definitions(zlib PRIVATE HAVE_UNISTD_H)
    # Every page would download them, and they do not compress.
    set_property(SOURCE "${source}/crc32.c" PROPERTY COMPILE_DEFINITIONS DYNAMIC_CRC_TABLE)
endif()

clause_source_of(pcre2 source)
configure_file("${source}/src/config.h.generic" "${generated}/pcre2/private/config.h" COPYONLY)
configure_file("${source}/src/pcre2.h.generic" "${generated}/pcre2/pcre2.h" COPYONLY)
configure_file("${source}/src/pcre2_chartables.c.dist" "${generated}/pcre2/pcre2_chartables.c" COPYONLY)
set(parts auto_possess chkdint compile compile_class config context error extuni find_bracket jit_compile
    maketables match match_data newline ord2utf pattern_info script_run serialize string_utils study
    substring tables ucd valid_utf xclass)
list(TRANSFORM parts REPLACE ".+" "pcre2_\\0.c")
clause_third_party(pcre2 INCLUDE "${generated}/pcre2" ROOT "${source}/src" SOURCES ${parts})
target_sources(pcre2 PRIVATE "${generated}/pcre2/pcre2_chartables.c")
target_include_directories(pcre2 PRIVATE "${generated}/pcre2/private" "${source}/src")
target_compile_definitions(pcre2
    PUBLIC PCRE2_CODE_UNIT_WIDTH=8 PCRE2_STATIC
    PRIVATE HAVE_CONFIG_H HAVE_MEMMOVE SUPPORT_PCRE2_8 SUPPORT_UNICODE)

clause_source_of(libmd source)
file(CONFIGURE OUTPUT "${generated}/md5/config.h" CONTENT "#include <endian.h>\n")
clause_third_party(md5 INCLUDE "${source}/include" ROOT "${source}/src" SOURCES md5.c)
target_include_directories(md5 PRIVATE "${generated}/md5")

clause_source_of(fast-float source)
clause_third_party(fast_float INCLUDE "${source}/include")

clause_source_of(dragonbox source)
clause_third_party(dragonbox INCLUDE "${source}/include")
set_property(SOURCE core/number/float_text.cpp APPEND PROPERTY COMPILE_OPTIONS "-isystem${source}/include")

clause_source_of(xxhash source)
clause_third_party(xxhash INCLUDE "${source}")
target_compile_definitions(xxhash INTERFACE XXH_INLINE_ALL=)
# With wasm SIMD, xxHash would take any arm_neon.h that it finds for an emulation of NEON.
target_compile_options(xxhash INTERFACE "-DXXH_HAS_INCLUDE(header)=0")

if(CLAUSE_TARGET STREQUAL "native")
    target_compile_definitions(pcre2 PRIVATE SUPPORT_JIT)

    clause_third_party(erts_headers INCLUDE "$ENV{CLAUSE_CACHE}/otp/lib/erlang/usr/include")

    clause_source_of(googletest source)
    clause_third_party(googletest INCLUDE "${source}/googletest/include" "${source}/googlemock/include"
        ROOT "${source}"
        SOURCES googletest/src/gtest-all.cc googlemock/src/gmock-all.cc googlemock/src/gmock_main.cc)
    target_include_directories(googletest PRIVATE "${source}/googletest" "${source}/googlemock")
    target_compile_options(googletest PRIVATE -O0)

    include(cmake/mimalloc.cmake)
endif()
