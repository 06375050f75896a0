// Taking text apart.
#pragma once

#include <charconv>
#include <memory>
#include <string_view>
#include <vector>

namespace clause {

template <class Character>
constexpr bool is_digit(Character character) {
    return character >= '0' && character <= '9';
}

/// Removes `prefix` if `text` starts with it.
inline bool take_prefix(std::string_view &text, std::string_view prefix) {
    if (!text.starts_with(prefix)) return false;
    text.remove_prefix(prefix.size());
    return true;
}

/// False unless all of `text` is a decimal number that fits.
template <class Integer>
bool read_number(std::string_view text, Integer &number) {
    const char *end = std::to_address(text.end());
    const std::from_chars_result read = std::from_chars(std::to_address(text.begin()), end, number);
    return read.ec == std::errc() && read.ptr == end;
}

/// The pieces of `text` between separators, without the empty ones.
inline std::vector<std::string_view> split(std::string_view text, char separator) {
    std::vector<std::string_view> pieces;
    while (!text.empty()) {
        const std::string_view piece = text.substr(0, text.find(separator));
        if (!piece.empty()) pieces.push_back(piece);
        text.remove_prefix(piece.empty() ? 1 : piece.size());
    }
    return pieces;
}

}  // namespace clause
