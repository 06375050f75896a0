// A number as ~w and JSON write it.
#pragma once

#include <charconv>

#include "core/number/number_text.hpp"
#include "core/term/views.hpp"

namespace clause::accelerators {

/// Gives `use(text)`. It declines what is no number, and an integer that takes long to convert.
Result with_number_text(Term term, auto use) {
    constexpr std::size_t kMostLimbs = 16;
    if (term.is_small()) {
        char digits[sizeof "-576460752303423488"];
        return use(std::string_view(digits, std::to_chars(digits, std::end(digits), term.small_value()).ptr));
    }
    if (!term.is_number() || (term.is_bignum() && Bignum(term).limbs().size() > kMostLimbs)) return badarg();
    return use(term.is_float() ? float_to_short_text(term.float_value()) : integer_to_text(term));
}

}  // namespace clause::accelerators
