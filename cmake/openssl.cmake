# OpenSSL's libcrypto. It has a build of its own, which takes minutes, so its result is kept in the cache.

block(PROPAGATE CLAUSE_LIBCRYPTO)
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
    if(NOT CLAUSE_TARGET STREQUAL "native")
        # It comes first, so the linker takes its functions and leaves libcrypto's of the same names.
        add_library(libcrypto_simd STATIC wasm_glue/libcrypto/aes.cpp wasm_glue/libcrypto/chacha.cpp
            wasm_glue/libcrypto/ghash.cpp wasm_glue/libcrypto/sha256.cpp)
        target_link_libraries(libcrypto_simd PRIVATE clause_flags)
        target_compile_options(libcrypto_simd PRIVATE -fPIC -fvisibility=hidden)
        target_link_libraries(libcrypto INTERFACE libcrypto_simd)
    endif()
    set(CLAUSE_LIBCRYPTO "${prefix}/libcrypto.a")
    target_link_libraries(libcrypto INTERFACE "${CLAUSE_LIBCRYPTO}")
    if(CLAUSE_TARGET STREQUAL "native")
        target_link_libraries(libcrypto INTERFACE ${CMAKE_DL_LIBS})
        # A NIF library may bring a libcrypto of its own, which must not bind to parts of this one.
        target_link_options(libcrypto INTERFACE LINKER:--exclude-libs=libcrypto.a)
    elseif(CLAUSE_TARGET STREQUAL "wasi")
        target_link_libraries(libcrypto INTERFACE wasi-emulated-getpid)
    endif()
endblock()
