// Terms as ~w and ~p write them on one line, nested as OTP nests its output.
#pragma once

#include "builtins/accelerators/accelerator.hpp"

namespace clause::accelerators {

enum class TermStyle : std::uint8_t { plain, pretty, pretty_unicode };

/// Counts `room` down by the number of characters, and declines if that takes it below zero. It also declines
/// atoms beyond ASCII, bitstrings and records.
Result write_term(Heap &heap, Term term, TermStyle style, std::int64_t &room);

/// Whether ~p keeps `term` on one line, however long that is.
bool is_unbreakable(Heap &heap, Term term, TermStyle style);

}  // namespace clause::accelerators
