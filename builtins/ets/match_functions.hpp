// The functions of the module erlang that a match specification may call.
#pragma once

#include "core/interpreter/context.hpp"

namespace clause::ets {

/// Null if a specification may not call it. None of them traps.
BuiltinFunction find_match_function(Atom name, std::size_t arity);

}  // namespace clause::ets
