// Regular expressions as Erlang code has them: source text, or {re_pattern, Groups, Unicode, Crlf, Resource}.
#pragma once

#include "builtins/re/regex.hpp"

namespace clause {

/// Replaces a list of bytes or characters by a binary. False if it is long or unusual, valid or not.
bool flatten_text(Heap &heap, Term &text, bool is_unicode);

/// The resource in a compiled pattern; none if `term` is anything else.
Term resource_of_pattern(Term term);

}  // namespace clause
