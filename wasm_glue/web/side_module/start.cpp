// Part of every side module. The build defines CLAUSE_FAMILIES as the function that lists its builtins.
#include "wasm_glue/web/assets/extensions.hpp"

namespace clause {

[[clang::export_name("clause_start")]] void start_from_javascript() { adopt_extension(CLAUSE_FAMILIES()); }

}  // namespace clause
