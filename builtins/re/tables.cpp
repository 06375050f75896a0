#include "builtins/builtins.hpp"
#include "builtins/re/families.hpp"

namespace clause {

BuiltinFamilies re_families() {
    static constexpr BuiltinTable (*kFamilies[])() = {regex_pattern_builtins, regex_run_builtins};
    return kFamilies;
}

}  // namespace clause
