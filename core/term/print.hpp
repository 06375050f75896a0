// Terms as text, for erlang:display and the runtime's own reports.
#pragma once

#include <string>

#include "core/term/term.hpp"

namespace clause {

/// UTF-8, on one line. A pid, port, reference or fun reads as from pid_to_list and its like.
/// Printing stops soon after `limit` bytes.
std::string print_term(Term term, std::size_t limit = SIZE_MAX);

}  // namespace clause
