// The one pass over a module's code at load time. It checks every instruction against the instruction
// table and the module's own tables, and finds the functions.
#pragma once

#include <string>
#include <vector>

#include "core/term/term.hpp"

namespace clause {

class Heap;
struct Module;

/// Needs the module's name, code, label_count, atoms, imports, strings, types and locations, and as many
/// slots in `lambdas` as FunT has. Fills in functions (with their builtins), on_load and
/// big_integer_offsets, and appends those integers, made on `arena`, to `literals`.
/// Gives what is wrong, or an empty string. Of a sealed module it reads only what it needs.
std::string scan_code(Module &module, Heap &arena, std::vector<Term> &literals, bool is_sealed);

}  // namespace clause
