// Numbers as text, in the forms that OTP writes and reads.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "core/builtin/result.hpp"
#include "core/support/short_text.hpp"

namespace clause {

class Heap;

inline constexpr unsigned kMinBase = 2;
inline constexpr unsigned kMaxBase = 36;

/// Letters of either case count from 10. What is no digit in any base gives kMaxBase.
constexpr unsigned digit_value(Word character) {
    if (character - '0' < 10) return character - '0';
    const Word letter = (character | ('a' - 'A')) - 'a';
    return letter < kMaxBase - 10 ? letter + 10 : kMaxBase;
}

/// Digits above 9 are capital letters.
std::string integer_to_text(Term integer, unsigned base = 10);
/// Gives `use(text)`, in base 10.
auto with_integer_text(Term integer, auto use) {
    return integer.is_small() ? use(ShortText().add_decimal(integer.small_value()).view())
                              : use(integer_to_text(integer));
}
/// An optional sign, then digits of either case. Gives badarg for anything else, or system_limit.
Result integer_from_text(Heap &heap, std::string_view text, unsigned base = 10);

/// The fewest digits that read back as `value`, as the shell prints it.
ShortText float_to_short_text(double value);
/// One digit, then `decimals` more and an exponent, as C's %e.
std::string float_to_scientific_text(double value, unsigned decimals);
/// No exponent, and no point either if there are no `decimals`.
std::string float_to_fixed_text(double value, unsigned decimals);

struct FloatPrefix {
    double value;
    std::size_t size;
};

/// Reads as much of `text` as is a float in Erlang's syntax, with an optional sign and with a point or a
/// comma. Empty if there is none, or if it is too large.
std::optional<FloatPrefix> float_from_prefix(std::string_view text);
/// As float_from_prefix, but the float must take all of `text`, or all before a NUL as in a C string.
std::optional<double> float_from_text(std::string_view text);

}  // namespace clause
