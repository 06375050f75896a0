// Terms as ~w and ~p write them on one line, nested as OTP nests its output.
#pragma once

#include "builtins/accelerators/accelerator.hpp"

namespace clause::accelerators {

enum class TermStyle : std::uint8_t { plain, pretty };

/// Counts `room` down by the number of characters, and declines if that takes it below zero. It also declines
/// text beyond ASCII, large maps, records, funs and identifiers.
Result write_term(Heap &heap, Term term, TermStyle style, std::int64_t &room);

}  // namespace clause::accelerators
