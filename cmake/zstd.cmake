# The Zstandard library, without threads and without the formats from before version 1.

block()
    clause_source_of(libzstd source ZSTD)
    file(GLOB parts RELATIVE "${source}/lib"
        "${source}/lib/common/*.c" "${source}/lib/compress/*.c" "${source}/lib/decompress/*.c")
    clause_third_party(zstd INCLUDE "${source}/lib" ROOT "${source}/lib" SOURCES ${parts})
    target_compile_definitions(zstd PRIVATE ZSTD_LEGACY_SUPPORT=0 ZSTD_TRACE=0 ZSTDLIB_VISIBLE= ZSTDERRORLIB_VISIBLE=)
    target_compile_options(zstd PRIVATE -fvisibility=hidden)
    if(CLAUSE_TARGET STREQUAL "native")
        # The file is empty on other processors than x86-64.
        set(assembly "${source}/lib/decompress/huf_decompress_amd64.S")
        target_sources(zstd PRIVATE "${assembly}")
        set_source_files_properties("${assembly}" PROPERTIES LANGUAGE C COMPILE_OPTIONS -xassembler-with-cpp)
        # Most copies are short, and unrolling their loops slows decompression down.
        set_source_files_properties("${source}/lib/decompress/zstd_decompress_block.c"
            PROPERTIES COMPILE_OPTIONS -fno-unroll-loops)
    elseif(CLAUSE_TARGET STREQUAL "web")
        target_compile_options(zstd PRIVATE -fPIC)
    endif()
endblock()
