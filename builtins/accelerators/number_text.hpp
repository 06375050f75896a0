// A number as ~w and JSON write it.
#pragma once

#include "core/number/number_text.hpp"
#include "core/term/views.hpp"

namespace clause::accelerators {

/// Gives `use(text)`. It declines what is no number, and an integer that takes long to convert.
Result with_number_text(Term term, auto use) {
    constexpr std::size_t kMostLimbs = 16;
    if (!term.is_number() || (term.is_bignum() && Bignum(term).limbs().size() > kMostLimbs)) return badarg();
    return term.is_float() ? use(float_to_short_text(term.float_value()).view())
                           : with_integer_text(term, use);
}

}  // namespace clause::accelerators
