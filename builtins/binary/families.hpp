// The tables of this folder.
#pragma once

#include "core/builtin/registry.hpp"

namespace clause {

BuiltinTable binary_conversion_builtins();
BuiltinTable binary_part_builtins();
BuiltinTable binary_search_builtins();
BuiltinTable checksum_builtins();
BuiltinTable packet_builtins();
BuiltinTable unicode_builtins();

}  // namespace clause
