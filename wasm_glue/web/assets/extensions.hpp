// The extensions of cmake/extensions.cmake, as side modules. Each is fetched when the Erlang module of its
// name is about to be loaded; but js/runtime/asset_loader.ts brings the accelerators along with packs.
#pragma once

#include "builtins/builtins.hpp"

namespace clause {

/// Call once, when the builtins are registered.
void expect_extensions();

/// Only here are these an extension: see cmake/math_module.cmake.
BuiltinFamilies math_families();

/// What a side module calls once it is linked.
void adopt_extension(BuiltinFamilies families);
inline void adopt_extension(AcceleratorFamilies families) { register_accelerators(families); }

}  // namespace clause
