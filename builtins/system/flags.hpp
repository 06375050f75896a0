// What system_flag sets and system_info reads.
#pragma once

#include "core/term/term.hpp"

namespace clause {

class Heap;

/// None if `name` is not such a flag.
Term read_system_flag(Heap &heap, Term name);

}  // namespace clause
