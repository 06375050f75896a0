# Flags for everything that is compiled, and the target clause_flags with those for our own code only.

set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_SKIP_RPATH ON)

# Paths are made relative to the checkout, so that clones in other folders share the cached objects.
find_program(CLAUSE_CCACHE ccache REQUIRED)
set(CMAKE_C_COMPILER_LAUNCHER "${CLAUSE_CCACHE}" "base_dir=${PROJECT_SOURCE_DIR}" hash_dir=false
    compiler_type=clang depend_mode=true sloppiness=include_file_ctime,include_file_mtime,locale)
set(CMAKE_CXX_COMPILER_LAUNCHER ${CMAKE_C_COMPILER_LAUNCHER})

set(CLAUSE_LANGUAGE_FLAGS -std=c++23 -fno-exceptions -fno-rtti)
set(CLAUSE_WARNING_FLAGS -Wall -Wextra)
set(CLAUSE_MACHINE_FLAGS "")
if(NOT CLAUSE_TARGET STREQUAL "native")
    set(CLAUSE_MACHINE_FLAGS -mtail-call -msimd128 -mbulk-memory -mnontrapping-fptoint -mno-multivalue)
endif()
set(CLAUSE_WASM_STACK_BYTES 1048576)
set(CLAUSE_WASM_MEMORY_BYTES 4294967296)

add_compile_options(${CLAUSE_MACHINE_FLAGS} -ffunction-sections -fdata-sections
    "$<$<COMPILE_LANGUAGE:CXX>:${CLAUSE_LANGUAGE_FLAGS}>")
if(CLAUSE_DEBUG)
    add_compile_options(-O1 -g -fno-omit-frame-pointer)
else()
    add_compile_options(-O2 -DNDEBUG)
endif()

add_library(clause_flags INTERFACE)
target_include_directories(clause_flags INTERFACE "${PROJECT_SOURCE_DIR}")
# Fused multiply-adds would make float results differ between targets.
target_compile_options(clause_flags INTERFACE ${CLAUSE_WARNING_FLAGS} -fno-strict-aliasing -ffp-contract=off)
if(CLAUSE_ASSERTIONS)
    target_compile_definitions(clause_flags INTERFACE CLAUSE_ASSERTIONS)
endif()
if(CLAUSE_SANITIZE)
    add_compile_options(-fsanitize=address)
    target_compile_options(clause_flags INTERFACE -fsanitize=undefined -fno-sanitize-recover=all)
    add_link_options(-fsanitize=address,undefined)
endif()
if(CLAUSE_SANITIZE_THREADS)
    add_compile_options(-fsanitize=thread -gline-tables-only)
    add_link_options(-fsanitize=thread)
endif()
