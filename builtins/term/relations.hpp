#pragma once

#include "core/interpreter/context.hpp"

namespace clause {

/// erlang:`name`/2 in a form that never traps, if that is a comparison, min or max; else null.
BuiltinFunction relation_in_one_portion(Atom name);

}  // namespace clause
