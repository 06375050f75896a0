// The families of builtins for time and for the system as a whole.
#pragma once

#include "core/builtin/registry.hpp"

namespace clause {

BuiltinTable calendar_builtins();
BuiltinTable halt_builtins();
BuiltinTable memory_builtins();
BuiltinTable socket_module_builtins();
BuiltinTable statistics_builtins();
BuiltinTable system_flag_builtins();
BuiltinTable system_info_builtins();
BuiltinTable time_builtins();
BuiltinTable tracing_builtins();
BuiltinTable unavailable_builtins();

}  // namespace clause
