#include "builtins/builtins.hpp"
#include "builtins/port/families.hpp"

namespace clause {

BuiltinFamilies port_families() {
    static constexpr BuiltinTable (*kFamilies[])() = {driver_loading_builtins, port_info_builtins,
                                                      port_opening_builtins, port_operation_builtins};
    return kFamilies;
}

}  // namespace clause
