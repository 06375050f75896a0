#pragma once

#include "core/code/compact_reader.hpp"
#include "core/term/term.hpp"

namespace clause {

class Heap;

/// The value of an operand with Tag::i. None if it is too large, or memory ran out.
Term integer_of(Heap &heap, const Compact &operand);

}  // namespace clause
