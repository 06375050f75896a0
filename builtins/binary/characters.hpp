// Conversions of character data for builtins that cannot trap in the middle of one.
#pragma once

#include "core/builtin/result.hpp"
#include "core/term/bitstring.hpp"

namespace clause {

/// How many bytes at the start are whole characters of UTF-8.
std::size_t valid_prefix_size(std::span<const std::uint8_t> bytes);

/// The first position from `position` on that is not inside a character of UTF-8.
inline std::size_t next_character_start(std::string_view text, std::size_t position) {
    while (position < text.size() && (text[position] & 0xC0) == 0x80) ++position;
    return position;
}

/// What unicode:characters_to_list/1 gives for a binary, its error tuples included.
Result characters_to_code_points(Heap &heap, Term binary);

}  // namespace clause
