// For a host that adds builtins to a running system, or stands in for some.
#pragma once

#include "core/builtin/registry.hpp"

namespace clause {

/// Registers `entry` whether or not its name is taken. Code that is loaded already may go on using the old
/// one.
void replace_builtin(const BuiltinEntry &entry);

}  // namespace clause
