// Conversions of character data for builtins that cannot trap in the middle of one.
#pragma once

#include "core/builtin/result.hpp"
#include "core/term/bitstring.hpp"

namespace clause {

/// What unicode:characters_to_binary/1 gives, its error tuples included.
Result characters_to_utf8(Heap &heap, Term data);

/// What unicode:characters_to_list/1 gives.
Result characters_to_code_points(Heap &heap, Term data);

}  // namespace clause
