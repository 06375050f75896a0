# OpenSSL's libcrypto. It has a build of its own, which takes minutes, so its result is kept in the cache.

block()
    clause_source_of(openssl source)
    if(CLAUSE_TARGET STREQUAL "native")
        set(recipe native "${source}" "${CMAKE_C_COMPILER}" --no-default-config "--sysroot=${CMAKE_SYSROOT}")
    else()
        # One position-independent archive serves the WASI module and the web's extension.
        set(recipe wasm "${source}" "$ENV{WASI_SDK_PATH}/bin/clang" -fPIC ${CLAUSE_MACHINE_FLAGS})
    endif()
    set(installer "${PROJECT_SOURCE_DIR}/tools/install/libcrypto.sh")
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${installer}")
    execute_process(COMMAND "${installer}" ${recipe}
        OUTPUT_VARIABLE prefix OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)

    clause_third_party(libcrypto INCLUDE "${prefix}/include")
    target_link_libraries(libcrypto INTERFACE "${prefix}/libcrypto.a")
    if(CLAUSE_TARGET STREQUAL "native")
        target_link_libraries(libcrypto INTERFACE ${CMAKE_DL_LIBS})
        # A NIF library may bring a libcrypto of its own, which must not bind to parts of this one.
        target_link_options(libcrypto INTERFACE LINKER:--exclude-libs=libcrypto.a)
    elseif(CLAUSE_TARGET STREQUAL "wasi")
        target_link_libraries(libcrypto INTERFACE wasi-emulated-getpid)
    endif()
endblock()
