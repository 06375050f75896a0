// Regular expressions as Erlang code has them: source text, or {re_pattern, Groups, Unicode, Crlf, Resource}.
#pragma once

#include "builtins/re/regex.hpp"

namespace clause {

/// Iodata or, if `unicode`, character data, as flat bytes. A binary is taken as it is.
std::optional<Bytes> regex_text(Heap &heap, Term data, bool unicode);

/// The resource, or the tuple {Message, Position}; badarg if `source` is no text.
Result compile_regex(Heap &heap, Term source, RegexSyntax syntax);

/// The resource in a compiled pattern; none if `term` is anything else.
Term resource_of_pattern(Term term);

}  // namespace clause
