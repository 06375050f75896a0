// The families of builtins for tables and for arrays of atomic integers.
#pragma once

#include "core/builtin/registry.hpp"

namespace clause::ets {

BuiltinTable atomics_builtins();
BuiltinTable info_builtins();
BuiltinTable lifetime_builtins();
BuiltinTable match_spec_builtins();
BuiltinTable read_builtins();
BuiltinTable select_builtins();
BuiltinTable update_builtins();
BuiltinTable write_builtins();

}  // namespace clause::ets
