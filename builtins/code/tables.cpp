#include "builtins/builtins.hpp"

namespace clause {

BuiltinTable loading_builtins();
BuiltinTable module_info_builtins();
BuiltinTable purging_builtins();
BuiltinTable fun_builtins();
BuiltinTable persistent_term_builtins();
BuiltinTable record_builtins();
BuiltinTable compilation_builtins();

BuiltinFamilies code_families() {
    static constexpr BuiltinTable (*families[])() = {
        loading_builtins,         module_info_builtins, purging_builtins,    fun_builtins,
        persistent_term_builtins, record_builtins,      compilation_builtins};
    return families;
}

}  // namespace clause
