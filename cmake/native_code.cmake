# NIF libraries and drivers find the functions of OTP's C interfaces in the program. Nothing of ours calls
# those, so the whole of the host is linked in.

target_link_libraries(clause_host PUBLIC erts_headers)
set(exports "${PROJECT_SOURCE_DIR}/native/abi/exports.list")
target_link_options(clause PRIVATE "LINKER:--dynamic-list=${exports}")
set_target_properties(clause PROPERTIES LINK_DEPENDS "${exports}" LINK_LIBRARY_OVERRIDE_clause_host WHOLE_ARCHIVE)
