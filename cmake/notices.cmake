# NOTICES.txt: the licences of all that Clause's programs contain, from the sources that were fetched. One text
# serves every target, since the command of one builds programs for another.

set(CLAUSE_NOTICES "${PROJECT_BINARY_DIR}/NOTICES.txt")

block()
    # clause_notice_of(PACKAGE [NAME]): its licence files. Leaves its folder in `source`.
    macro(clause_notice_of package)
        clause_source_of(${package} source ${ARGN})
        file(GLOB files LIST_DIRECTORIES false "${source}/LICEN[CS]E*")
        if(NOT files)
            set(files "${source}/COPYING")
        endif()
        list(TRANSFORM files PREPEND "${package}=")
        list(APPEND notices ${files})
    endmacro()

    set(notices "")
    foreach(package openssl zlib libmd fast-float dragonbox xxhash mimalloc)
        clause_notice_of(${package})
    endforeach()
    clause_notice_of(libzstd ZSTD)

    clause_notice_of(pcre2)
    # Its compiler has a notice only in the first comment of each source.
    file(READ "${source}/deps/sljit/sljit_src/sljitLir.c" text LIMIT 4096)
    string(FIND "${text}" "*/" end)
    string(SUBSTRING "${text}" 0 ${end} text)
    file(CONFIGURE OUTPUT "${generated}/sljit_notice.txt" CONTENT "${text}*/\n" @ONLY)
    list(APPEND notices "sljit=${generated}/sljit_notice.txt")

    clause_notice_of(wasi-libc)
    file(GLOB emscripten "$ENV{CLAUSE_CACHE}/env/lib/emscripten-*")
    list(APPEND notices
        "musl=${source}/libc-top-half/musl/COPYRIGHT"
        "cloudlibc=${source}/libc-bottom-half/cloudlibc/LICENSE"
        "Emscripten=${emscripten}/LICENSE"
        "musl=${emscripten}/system/lib/libc/musl/COPYRIGHT"
        "LLVM's libc++, libc++abi and compiler-rt=${emscripten}/system/lib/libcxx/LICENSE.TXT"
        "GCC's libstdc++ and libgcc=$ENV{CLAUSE_CACHE}/env/share/licenses/gcc-libs/RUNTIME.LIBRARY.EXCEPTION")

    list(TRANSFORM notices REPLACE "^[^=]+=(.+)" "\\1" OUTPUT_VARIABLE files)
    set(writer "${PROJECT_SOURCE_DIR}/tools/write_notices.escript")
    add_custom_command(OUTPUT "${CLAUSE_NOTICES}"
        COMMAND "${CLAUSE_ESCRIPT}" "${writer}" "${CLAUSE_NOTICES}" ${notices}
        DEPENDS "${writer}" "${PROJECT_SOURCE_DIR}/tools/applications.hrl" "${CLAUSE_ESCRIPT}" ${files}
        COMMENT "Gathering the licence notices"
        VERBATIM)
endblock()

if(CLAUSE_TARGET STREQUAL "web")
    clause_publish("${CLAUSE_NOTICES}" web/NOTICES.txt)
    clause_publish("${CLAUSE_NOTICES}" runtime/NOTICES.txt)
endif()
