#pragma once

#include "core/builtin/registry.hpp"

namespace clause {

BuiltinTable port_info_builtins();
BuiltinTable port_opening_builtins();
BuiltinTable port_operation_builtins();

}  // namespace clause
