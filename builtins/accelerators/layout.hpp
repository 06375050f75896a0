// Terms as ~p writes them on several lines, nested as OTP nests its output.
#pragma once

#include "builtins/accelerators/term_text.hpp"

namespace clause::accelerators {

/// The first column is 1. It declines what write_term does, improper lists and very deep terms, and takes its
/// work from `room`.
Result lay_out(Heap &heap, Term term, TermStyle style, std::int64_t column, std::int64_t line_length,
               std::int64_t &room);

/// `size` times `code`, nested as OTP builds padding: by doubling.
Term repeat_character(Heap &heap, Term code, std::uint32_t size);

}  // namespace clause::accelerators
