#include "builtins/builtins.hpp"
#include "builtins/system/families.hpp"

namespace clause {

BuiltinFamilies system_families() {
    static constexpr BuiltinTable (*families[])() = {
        calendar_builtins,   halt_builtins,        memory_builtins,      socket_module_builtins,
        statistics_builtins, system_flag_builtins, system_info_builtins, time_builtins,
        tracing_builtins,    unavailable_builtins,
    };
    return families;
}

}  // namespace clause
