# clause_find_sources(VARIABLE FOLDER...): every .cpp below the folders. A new file needs no edit here.
function(clause_find_sources variable)
    list(TRANSFORM ARGN REPLACE ".+" "${PROJECT_SOURCE_DIR}/\\0/*.cpp" OUTPUT_VARIABLE patterns)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${patterns})
    # The library archive is embedded by a target of its own.
    list(REMOVE_ITEM sources "${PROJECT_SOURCE_DIR}/posix/embedded_library.cpp")
    set(${variable} ${sources} PARENT_SCOPE)
endfunction()

# clause_publish(FILE_OR_TARGET PATH): copies to dist/PATH by a rename, so a running program is undisturbed.
function(clause_publish source path)
    if(CLAUSE_DEBUG)
        return()
    endif()
    set(file "${source}")
    if(TARGET "${source}")
        set(file "$<TARGET_FILE:${source}>")
    endif()
    set(destination "${PROJECT_SOURCE_DIR}/dist/${path}")
    add_custom_command(OUTPUT "${destination}"
        COMMAND "${CMAKE_COMMAND}" -E copy "${file}" "${destination}.partial"
        COMMAND "${CMAKE_COMMAND}" -E rename "${destination}.partial" "${destination}"
        DEPENDS "${source}"
        COMMENT "Writing dist/${path}"
        VERBATIM)
    string(MAKE_C_IDENTIFIER "publish_${path}" name)
    add_custom_target(${name} ALL DEPENDS "${destination}")
endfunction()
