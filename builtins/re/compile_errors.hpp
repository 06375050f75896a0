// What re:compile says of a pattern that it refuses.
#pragma once

#include "core/builtin/result.hpp"
#include "core/memory/heap.hpp"

namespace clause {

/// {Message, Position}, from what pcre2_compile gave.
Result describe_compile_error(Heap &heap, std::string_view source, bool is_utf8, int error,
                              std::size_t position);

}  // namespace clause
