// The tables of this folder.
#pragma once

#include "core/builtin/registry.hpp"

namespace clause {

BuiltinTable atom_builtins();
BuiltinTable external_format_builtins();
BuiltinTable hash_builtins();
BuiltinTable list_builtins();
BuiltinTable map_builtins();
BuiltinTable predicate_builtins();
BuiltinTable relation_builtins();
BuiltinTable term_inspection_builtins();
BuiltinTable term_text_builtins();
BuiltinTable tuple_builtins();

}  // namespace clause
