// The families of builtins for processes and their signals.
#pragma once

#include "core/builtin/registry.hpp"

namespace clause {

BuiltinTable dictionary_builtins();
BuiltinTable link_builtins();
BuiltinTable message_timer_builtins();
BuiltinTable monitor_builtins();
BuiltinTable name_builtins();
BuiltinTable process_control_builtins();
BuiltinTable process_flag_builtins();
BuiltinTable process_identity_builtins();
BuiltinTable process_info_builtins();
BuiltinTable send_builtins();
BuiltinTable spawn_builtins();

}  // namespace clause
