# An extension is a folder of builtins, with the library below it, that the runtime can do without.

# clause_extension(NAME LIBRARY [FOLDER]): builtins/NAME or FOLDER, whose tables.cpp defines NAME_families().
function(clause_extension name library)
    list(APPEND ARGN builtins/${name})
    list(GET ARGN 0 folder)
    clause_find_sources(sources ${folder})
    get_property(runtime_sources TARGET clause_runtime PROPERTY SOURCES)
    list(REMOVE_ITEM runtime_sources ${sources})
    set_property(TARGET clause_runtime PROPERTY SOURCES ${runtime_sources})
    add_library(${name}_builtins OBJECT EXCLUDE_FROM_ALL ${sources})
    target_link_libraries(${name}_builtins PRIVATE clause_flags xxhash ${library})
    if(CLAUSE_TARGET STREQUAL "web")
        # See side_modules.cmake.
        return()
    endif()
    target_sources(clause_runtime PRIVATE $<TARGET_OBJECTS:${name}_builtins>)
    target_link_libraries(clause_runtime INTERFACE $<LINK_ONLY:${library}>)
    string(TOUPPER "CLAUSE_LINKS_${name}" definition)
    set_property(SOURCE builtins/builtins.cpp APPEND PROPERTY COMPILE_DEFINITIONS ${definition})
endfunction()

include(cmake/openssl.cmake)
include(cmake/pcre2_hooks.cmake)
include(cmake/zstd.cmake)

clause_extension(re pcre2)
clause_extension(crypto libcrypto)
clause_extension(zstd zstd)
clause_extension(clause_linker clause_flags)
clause_extension(accelerators clause_flags builtins/accelerators/fetched)
