// The extensions of cmake/extensions.cmake, as side modules. Each is fetched when the Erlang module of its
// name is about to be loaded.
#pragma once

#include "builtins/builtins.hpp"

namespace clause {

/// Call once, when the builtins are registered.
void expect_extensions();

/// What a side module calls once it is linked.
void adopt_extension(BuiltinFamilies families);

}  // namespace clause
