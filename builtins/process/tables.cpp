#include "builtins/builtins.hpp"
#include "builtins/process/families.hpp"

namespace clause {

BuiltinFamilies process_families() {
    static constexpr BuiltinTable (*families[])() = {
        dictionary_builtins,    link_builtins,
        message_timer_builtins, monitor_builtins,
        name_builtins,          process_control_builtins,
        process_flag_builtins,  process_identity_builtins,
        process_info_builtins,  send_builtins,
        spawn_builtins,
    };
    return families;
}

}  // namespace clause
