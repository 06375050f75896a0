# dist/clause and the unit tests. The host is a library without main.cpp, so that the tests can link it.

add_link_options(-pthread LINKER:--gc-sections,--as-needed)

set(main "${PROJECT_SOURCE_DIR}/native/main.cpp")
clause_find_sources(host_sources native posix)
list(REMOVE_ITEM host_sources "${main}")
add_library(clause_host STATIC ${host_sources})
target_link_libraries(clause_host PUBLIC clause_runtime clause_embedded_library)

add_executable(clause "${main}")
target_link_libraries(clause PRIVATE clause_host)
# The sanitizers and Valgrind need to see every allocation.
if(NOT CLAUSE_DEBUG)
    target_link_libraries(clause PRIVATE mimalloc)
endif()
include(cmake/native_code.cmake)
clause_publish(clause clause)

clause_find_sources(test_sources tests_native/unit)
add_executable(unit_tests EXCLUDE_FROM_ALL ${test_sources})
target_link_libraries(unit_tests PRIVATE clause_host googletest)
# Optimising GoogleTest's macros takes far longer than running them.
target_compile_options(unit_tests PRIVATE -O0)

if(CLAUSE_FUZZ)
    include(cmake/fuzzing.cmake)
endif()
