#include "builtins/io/tables.hpp"

#include "builtins/builtins.hpp"

namespace clause {

BuiltinFamilies io_families() {
    static constexpr BuiltinTable (*kFamilies[])() = {
        buffer_builtins,      capability_builtins, file_name_builtins, file_path_builtins, file_read_builtins,
        name_lookup_builtins, open_file_builtins,  os_builtins,        startup_builtins,   terminal_builtins,
    };
    return kFamilies;
}

}  // namespace clause
