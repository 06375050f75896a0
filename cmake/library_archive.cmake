# library.pack: OTP's libraries and Clause's own Erlang modules, in the format of core/library/archive.hpp.

find_program(CLAUSE_ERLC erlc REQUIRED)
find_program(CLAUSE_ESCRIPT escript REQUIRED)
set(CLAUSE_LIBRARY_PACK "${PROJECT_BINARY_DIR}/library.pack")
include(cmake/notices.cmake)

block()
    set(ebin "${PROJECT_BINARY_DIR}/ebin")
    file(MAKE_DIRECTORY "${ebin}")
    file(GLOB modules CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/library/*.erl")
    file(GLOB headers CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/library/*.hrl")
    file(GLOB own_files CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/library/*.app")
    foreach(module IN LISTS modules)
        cmake_path(GET module STEM name)
        add_custom_command(OUTPUT "${ebin}/${name}.beam"
            COMMAND "${CLAUSE_ERLC}" -Werror +deterministic -o "${ebin}" "${module}"
            DEPENDS "${module}" ${headers}
            COMMENT "Compiling library/${name}.erl"
            VERBATIM)
        list(APPEND own_files "${ebin}/${name}.beam")
    endforeach()

    # On the web they are a file of their own, which no page fetches.
    if(NOT CLAUSE_TARGET STREQUAL "web")
        list(APPEND own_files "${CLAUSE_NOTICES}")
    endif()

    # Natively, start-up time matters more than size.
    set(boot_modules "${PROJECT_SOURCE_DIR}/tools/boot_modules.txt")
    if(CLAUSE_TARGET STREQUAL "native")
        set(options --uncompressed "${boot_modules}")
    endif()
    set(packer "${PROJECT_SOURCE_DIR}/tools/pack_library.escript")
    add_custom_command(OUTPUT "${CLAUSE_LIBRARY_PACK}"
        COMMAND "${CLAUSE_ESCRIPT}" "${packer}" ${options} "${CLAUSE_LIBRARY_PACK}" ${own_files}
        DEPENDS "${packer}" "${PROJECT_SOURCE_DIR}/tools/applications.hrl"
            "${boot_modules}" "${CLAUSE_ESCRIPT}" ${own_files}
        COMMENT "Packing the library archive"
        VERBATIM)
endblock()
add_custom_target(library_pack DEPENDS "${CLAUSE_LIBRARY_PACK}")

if(CLAUSE_TARGET STREQUAL "native")
    add_library(clause_embedded_library STATIC posix/embedded_library.cpp)
    target_link_libraries(clause_embedded_library PRIVATE clause_flags)
    target_compile_options(clause_embedded_library PRIVATE "--embed-dir=${PROJECT_BINARY_DIR}" -g0)
    add_dependencies(clause_embedded_library library_pack)
    set_source_files_properties(posix/embedded_library.cpp PROPERTIES OBJECT_DEPENDS "${CLAUSE_LIBRARY_PACK}")
    # ccache would expand the whole archive into text to hash it.
    set_target_properties(clause_embedded_library PROPERTIES CXX_COMPILER_LAUNCHER "")
endif()
