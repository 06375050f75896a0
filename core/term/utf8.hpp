// UTF-8 as Erlang defines it: shortest forms only, no surrogates, nothing above U+10FFFF.
#pragma once

#include <optional>
#include <string_view>

#include "core/term/atom.hpp"

namespace clause {

inline constexpr std::size_t kMaxUtf8Size = 4;

constexpr bool is_code_point(std::int64_t value) {
    return value >= 0 && value <= 0x10FFFF && (value < 0xD800 || value > 0xDFFF);
}

/// UTF-16 writes a code point beyond 16 bits as a high surrogate and then a low one.
constexpr std::uint32_t high_surrogate_of(char32_t code_point) {
    return 0xD800 | (code_point - 0x10000) >> 10;
}
constexpr std::uint32_t low_surrogate_of(char32_t code_point) { return 0xDC00 | (code_point & 0x3FF); }
constexpr bool is_high_surrogate(std::int64_t unit) { return (unit & ~0x3FF) == 0xD800; }
/// -1 unless `low` is a low surrogate.
constexpr std::int64_t join_surrogates(std::int64_t high, std::int64_t low) {
    return (low & ~0x3FF) == 0xDC00 ? 0x10000 + ((high & 0x3FF) << 10 | (low & 0x3FF)) : -1;
}

constexpr unsigned utf8_size(char32_t code_point) {
    return 1 + unsigned(code_point >= 0x80) + unsigned(code_point >= 0x800) + unsigned(code_point >= 0x10000);
}

/// Writes utf8_size(code_point) bytes, and gives their number. `Byte` is char or uint8_t.
template <class Byte>
constexpr unsigned encode_utf8(char32_t code_point, Byte *out) {
    if (code_point < 0x80) {
        *out = Byte(code_point);
        return 1;
    }
    const unsigned size = utf8_size(code_point);
    for (unsigned index = size - 1; index > 0; --index, code_point >>= 6) {
        out[index] = Byte(0x80 | (code_point & 0x3F));
    }
    *out = Byte(0xF00 >> size | code_point);
    return size;
}

/// Appends to a string or a vector of bytes.
template <class Buffer>
void append_utf8(Buffer &buffer, char32_t code_point) {
    typename Buffer::value_type bytes[kMaxUtf8Size];
    buffer.insert(buffer.end(), bytes, bytes + encode_utf8(code_point, bytes));
}

struct DecodedUtf8 {
    char32_t code_point;
    std::uint8_t size;  ///< 0 if there is no valid character.
    bool incomplete;    ///< The input ended where more bytes could have made a character.
};

/// The first character of the `available` bytes at `bytes`.
template <class Byte>
constexpr DecodedUtf8 decode_utf8(const Byte *bytes, std::size_t available) {
    if (available == 0) return {0, 0, true};
    const std::uint8_t first = bytes[0];
    if (first < 0x80) return {first, 1, false};
    if (first < 0xC2 || first > 0xF4) return {0, 0, false};
    const auto size = std::uint8_t(std::countl_one(first));
    char32_t code_point = first & (0x7F >> size);
    for (unsigned index = 1; index < size; ++index) {
        if (index == available) return {0, 0, true};
        if ((bytes[index] & 0xC0) != 0x80) return {0, 0, false};
        code_point = code_point << 6 | (bytes[index] & 0x3F);
    }
    if (utf8_size(code_point) != size || !is_code_point(code_point)) return {0, 0, false};
    return {code_point, size, false};
}

/// Removes the first character from `text`, which is valid and not empty.
constexpr char32_t take_utf8(std::string_view &text) {
    const DecodedUtf8 decoded = decode_utf8(text.data(), text.size());
    text.remove_prefix(decoded.size);
    return decoded.code_point;
}

bool is_ascii(std::string_view text);

/// The number of characters; empty if `text` is not valid.
std::optional<std::size_t> utf8_length(std::string_view text);

inline bool is_valid_utf8(std::string_view text) { return utf8_length(text).has_value(); }

enum class NewAtoms : std::uint8_t { create, refuse };

/// Empty if the text is invalid or too long, or if the atom would be new and that is refused.
std::optional<Atom> atom_from_utf8(std::string_view text, NewAtoms new_atoms = NewAtoms::create);
std::optional<Atom> atom_from_latin1(std::string_view text, NewAtoms new_atoms = NewAtoms::create);

/// Writes the atom's text to `out`, which has room for Atom::kMaxCharacters, and gives it. Empty if it has
/// a character beyond Latin-1.
std::optional<std::string_view> atom_to_latin1(Atom atom, char *out);

class Heap;

/// The list of the characters of `text`, which is valid.
Term make_characters(Heap &heap, std::string_view text);

}  // namespace clause
