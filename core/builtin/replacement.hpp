// For a host that adds builtins to a running system, or stands in for some.
#pragma once

#include "core/builtin/registry.hpp"

namespace clause {

/// Registers `entry` whether or not its name is taken. Code that is loaded already may go on using the old
/// one. A BIF with a new name may come only before any code runs.
void replace_builtin(const BuiltinEntry &entry);

/// The same at any time. A BIF with a new name goes on being called through its export, as a NIF is: a
/// function must decode to the same instructions before and after.
void add_late_builtin(const BuiltinEntry &entry);

}  // namespace clause
