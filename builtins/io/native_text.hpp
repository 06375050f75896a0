// File names and environment variables are bytes to the host and characters to Erlang.
#pragma once

#include <optional>
#include <string>

#include "core/builtin/builtin.hpp"

namespace clause {

/// The bytes for a list of characters, which may be nested. Empty if it is no such list, or if it has a NUL
/// or a character that the encoding lacks.
std::optional<std::string> to_native_text(Term characters);

bool is_native_text(std::string_view bytes);

/// Bytes that are not native text become a character each. None if memory ran out.
Term from_native_text(Heap &heap, std::string_view bytes);

}  // namespace clause
