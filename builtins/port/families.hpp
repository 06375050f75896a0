#pragma once

#include "core/builtin/registry.hpp"

namespace clause {

BuiltinTable driver_loading_builtins();
BuiltinTable port_info_builtins();
BuiltinTable port_opening_builtins();
BuiltinTable port_operation_builtins();

void register_ram_file_driver();

}  // namespace clause
