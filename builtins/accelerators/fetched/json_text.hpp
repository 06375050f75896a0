// What JSON's strings may hold as it is, and what they escape by a letter.
#pragma once

#include <cstring>

#include "core/term/utf8.hpp"

namespace clause::accelerators {

inline constexpr std::string_view kJsonEscaped = "\"\\\b\f\n\r\t/";
inline constexpr std::string_view kJsonEscapeLetters = "\"\\bfnrt/";

/// Stops at `end`, a quote, a backslash, a control character or a byte that is not UTF-8.
inline const char *skip_plain_json(const char *next, const char *end) {
    constexpr Word kOnes = 0x0101010101010101;
    while (next != end) {
        if (std::size_t(end - next) >= sizeof(Word)) {
            Word word = 0;
            std::memcpy(&word, next, sizeof word);
            // A borrow spoils only the bytes after the first that is special.
            const Word special = (word | (word - kOnes * ' ') | ((word ^ kOnes * '"') - kOnes) |
                                  ((word ^ kOnes * '\\') - kOnes)) &
                                 kOnes * 0x80;
            next += std::countr_zero(special) / 8;
            if (special == 0) continue;
        }
        const DecodedUtf8 decoded = decode_utf8(next, end - next);
        if (decoded.code_point < ' ' || decoded.code_point == '"' || decoded.code_point == '\\') break;
        next += decoded.size;
    }
    return next;
}

}  // namespace clause::accelerators
