// Conversion between magnitudes and digits in a radix that nearly fills a limb, such as 10^19. A number
// has no more limbs than digits, so both ways work in place. Least significant comes first in both forms.
#pragma once

#include "core/number/magnitude.hpp"

namespace clause::limbs {

/// `number` is a magnitude, padded with zeros to at least the number of its digits.
void to_radix(std::span<Word> number, Word radix);
void from_radix(std::span<Word> number, Word radix);

}  // namespace clause::limbs
