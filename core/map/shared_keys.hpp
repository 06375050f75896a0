// The tuples of keys that map expressions give their maps. Each is made once and kept for good, as atoms are.
#pragma once

#include "core/term/views.hpp"

namespace clause {

/// Only what is small is kept.
bool is_sharable_key(Term key);

/// A literal that equals `keys`, which are those of a flat map and sharable.
Tuple shared_keys(Tuple keys);

}  // namespace clause
