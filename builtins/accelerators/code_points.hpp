// What Unicode says of the characters of the most used scripts, in a few ranges rather than its tables.
// Of any other character nothing is known, and an accelerator declines.
#pragma once

#include <cstdint>
#include <string_view>

namespace clause::accelerators {

enum class Property : std::uint8_t {
    /// Among its like it is a grapheme cluster by itself, CR LF aside.
    stands_alone = 1,
    /// It stands alone, and NFC leaves it as it is.
    composed = 2,
    caseless = 4,
};

bool has_property(char32_t code, Property property);
/// `text` is valid UTF-8.
bool all_have_property(std::string_view text, Property property);

}  // namespace clause::accelerators
