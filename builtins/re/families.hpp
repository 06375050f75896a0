// The tables of this folder.
#pragma once

#include "core/builtin/registry.hpp"

namespace clause {

BuiltinTable regex_pattern_builtins();
BuiltinTable regex_run_builtins();

}  // namespace clause
