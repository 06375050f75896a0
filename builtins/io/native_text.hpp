// File names and environment variables are bytes to the host and characters to Erlang.
#pragma once

#include <optional>
#include <string>

#include "core/builtin/builtin.hpp"

namespace clause {

/// The bytes for a list of characters, which may be nested. Empty if it is no such list, if it has a NUL
/// or a character that the encoding lacks, or if it is far longer than any system takes.
std::optional<std::string> to_native_text(Term characters);

/// The same, but a binary is taken as it is.
std::optional<std::string> to_native_name(Heap &heap, Term name);

bool is_native_text(std::string_view bytes);

/// Bytes that are not native text become a character each. None if memory ran out.
Term from_native_text(Heap &heap, std::string_view bytes);

}  // namespace clause
