#pragma once

#include "core/builtin/registry.hpp"

namespace clause {

BuiltinTable buffer_builtins();
BuiltinTable capability_builtins();
BuiltinTable file_name_builtins();
BuiltinTable file_path_builtins();
BuiltinTable file_read_builtins();
BuiltinTable name_lookup_builtins();
BuiltinTable open_file_builtins();
BuiltinTable os_builtins();
BuiltinTable startup_builtins();
BuiltinTable terminal_builtins();

}  // namespace clause
